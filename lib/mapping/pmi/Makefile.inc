libcore_la_SOURCES += \
	%D%/bands.c %D%/bands.h \
	%D%/coarse.c %D%/coarse.h \
	%D%/exchange.c %D%/exchange.h \
	%D%/leaving.c %D%/leaving.h \
	%D%/search.c %D%/search.h \
	%D%/weave.c %D%/weave.h
