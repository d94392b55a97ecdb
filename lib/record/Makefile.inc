libbare_la_SOURCES += %D%/settings.c %D%/settings.h

libcore_la_SOURCES += \
	%D%/adjacency.c %D%/adjacency.h \
	%D%/collective.c %D%/collective.h \
	%D%/collector.c %D%/collector.h \
	%D%/dump.c %D%/dump.h \
	%D%/folder.c %D%/folder.h \
	%D%/table.c %D%/table.h \
	%D%/tally.c %D%/tally.h
