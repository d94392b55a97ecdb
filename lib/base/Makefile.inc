libbare_la_SOURCES += \
	%D%/alloc.c %D%/alloc.h \
	%D%/buffer.c %D%/buffer.h \
	%D%/clock.c %D%/clock.h \
	%D%/descriptors.c %D%/descriptors.h \
	%D%/environment.h \
	%D%/error.c %D%/error.h \
	%D%/file.c %D%/file.h \
	%D%/limits.h \
	%D%/names.c %D%/names.h \
	%D%/random.h \
	%D%/sort.c %D%/sort.h \
	%D%/span.c %D%/span.h \
	%D%/wire.c %D%/wire.h

libcore_la_SOURCES += \
	%D%/hash.c %D%/hash.h \
	%D%/heap.h \
	%D%/parallel.c %D%/parallel.h \
	%D%/program.c %D%/program.h
