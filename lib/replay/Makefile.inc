libcore_la_SOURCES += \
	%D%/agenda.c %D%/agenda.h \
	%D%/script.c %D%/script.h \
	%D%/timings.c %D%/timings.h \
	%D%/timings_read.c
