libcore_la_SOURCES += \
	%D%/algorithm.c %D%/algorithm.h \
	%D%/candidates.c %D%/candidates.h \
	%D%/compare.c %D%/compare.h \
	%D%/deal.c %D%/deal.h \
	%D%/map.c %D%/map.h \
	%D%/partition.c %D%/partition.h \
	%D%/pins.c %D%/pins.h \
	%D%/pmi_limit.c %D%/pmi_limit.h \
	%D%/problem.c %D%/problem.h \
	%D%/scotch.c \
	%D%/settings.c %D%/settings.h \
	%D%/time_objective.c %D%/time_objective.h \
	%D%/topology.c %D%/topology.h \
	%D%/training.c %D%/training.h \
	%D%/whole_nodes.c %D%/whole_nodes.h
