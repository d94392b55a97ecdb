libbare_la_SOURCES += \
	%D%/builder.c %D%/builder.h \
	%D%/clique.c %D%/clique.h \
	%D%/groups.c %D%/groups.h \
	%D%/traffic.c %D%/traffic.h

libcore_la_SOURCES += \
	%D%/access.c %D%/access.h \
	%D%/graph.c %D%/graph.h \
	%D%/grid.c %D%/grid.h \
	%D%/hidden_grid.c %D%/hidden_grid.h
