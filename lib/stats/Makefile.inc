libcore_la_SOURCES += \
	%D%/nnls.c %D%/nnls.h \
	%D%/stats.c %D%/stats.h
