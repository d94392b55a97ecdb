libcore_la_SOURCES += \
	%D%/codec.h \
	%D%/cray.c \
	%D%/document.c \
	%D%/formats.c %D%/formats.h \
	%D%/hostfile.c \
	%D%/placement.c %D%/placement.h \
	%D%/rankfile.c \
	%D%/ranks.c %D%/ranks.h \
	%D%/reading.c \
	%D%/taskmap.c
