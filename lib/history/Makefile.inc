libbare_la_SOURCES += %D%/steps.c %D%/steps.h

libcore_la_SOURCES += \
	%D%/account.c %D%/account.h \
	%D%/journal.c %D%/journal.h
libcore_la_SOURCES += %D%/runs.c %D%/runs.h %D%/trials.c %D%/trials.h
