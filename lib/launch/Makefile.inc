libbare_la_SOURCES += \
	%D%/ask.c %D%/ask.h \
	%D%/follow.h \
	%D%/move.c %D%/move.h \
	%D%/process.c %D%/process.h \
	%D%/trial.c %D%/trial.h \
	%D%/verdict.c %D%/verdict.h \
	%D%/watch.c %D%/watch.h
