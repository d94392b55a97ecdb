libcore_la_SOURCES += \
	%D%/learner.c %D%/learner.h \
	%D%/lesson.c %D%/lesson.h \
	%D%/pending.c %D%/pending.h \
	%D%/settle.c %D%/settle.h \
	%D%/sweep.c %D%/sweep.h
