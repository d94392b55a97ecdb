libcore_la_SOURCES += \
	%D%/auto.c \
	%D%/incumbent.c %D%/incumbent.h \
	%D%/schedule.c %D%/schedule.h
