libcore_la_SOURCES += \
	%D%/bisection.c %D%/bisection.h \
	%D%/block.c \
	%D%/blocked_drawer.c \
	%D%/blocked_node.c \
	%D%/blocked_supernode.c \
	%D%/blocking.c %D%/blocking.h \
	%D%/boxes.c %D%/boxes.h \
	%D%/common.c %D%/common.h \
	%D%/congestion.c %D%/congestion.h \
	%D%/cyclic.c \
	%D%/fiedler.c %D%/fiedler.h \
	%D%/greedy.c %D%/greedy.h \
	%D%/greedy_mc.c \
	%D%/greedy_mmc.c \
	%D%/greedy_wh.c \
	%D%/join.c %D%/join.h \
	%D%/join_graph.c \
	%D%/mpipp.c \
	%D%/njtree0.c \
	%D%/njtree1.c \
	%D%/ordering.c %D%/ordering.h \
	%D%/places.c %D%/places.h \
	%D%/places_graph.c \
	%D%/random.c \
	%D%/random_drawer.c \
	%D%/random_node.c \
	%D%/rcm.c \
	%D%/setmatch.c \
	%D%/spectral0.c \
	%D%/spectral1.c \
	%D%/task_loads.c %D%/task_loads.h \
	%D%/tasks.c %D%/tasks.h
