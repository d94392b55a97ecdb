libbare_la_SOURCES += \
	%D%/linkage.c %D%/linkage.h \
	%D%/protect.c %D%/protect.h \
	%D%/symbols.c %D%/symbols.h

libcore_la_SOURCES += %D%/exposure.c %D%/exposure.h
