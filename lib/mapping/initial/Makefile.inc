libcore_la_SOURCES += \
	%D%/bipartition.c %D%/bipartition.h \
	%D%/bisect.c %D%/bisect.h \
	%D%/start.c %D%/start.h \
	%D%/tile.c %D%/tile.h \
	%D%/tiles.c \
	%D%/wrap.c

if HAVE_SCOTCH
libcore_la_SOURCES += %D%/scotch.c
else
libcore_la_SOURCES += %D%/no_scotch.c
endif
