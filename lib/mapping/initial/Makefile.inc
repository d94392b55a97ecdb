libcore_la_SOURCES += \
	%D%/bipartition.c %D%/bipartition.h \
	%D%/bisect.c %D%/bisect.h \
	%D%/scotch.c \
	%D%/start.c %D%/start.h \
	%D%/tile.c %D%/tile.h \
	%D%/tiles.c \
	%D%/wrap.c
