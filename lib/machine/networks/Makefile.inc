libcore_la_SOURCES += \
	%D%/attachment.h \
	%D%/dragonfly.c %D%/dragonfly.h \
	%D%/fabric.c %D%/fabric.h \
	%D%/measured.c %D%/measured.h \
	%D%/switched.c %D%/switched.h \
	%D%/switched_groups.c \
	%D%/switched_lattice.c \
	%D%/switched_paths.c \
	%D%/switched_private.h \
	%D%/torus.c %D%/torus.h \
	%D%/tree.c %D%/tree.h
