libcore_la_SOURCES += \
	%D%/decomposition.c %D%/decomposition.h \
	%D%/target.c %D%/target.h
