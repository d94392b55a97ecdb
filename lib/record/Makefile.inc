libbare_la_SOURCES += %D%/settings.c %D%/settings.h

libcore_la_SOURCES += \
	%D%/adjacency.c %D%/adjacency.h \
	%D%/collector.c %D%/collector.h \
	%D%/dump.c %D%/dump.h \
	%D%/epochs.c %D%/epochs.h \
	%D%/exchanges.c %D%/exchanges.h \
	%D%/folder.c %D%/folder.h \
	%D%/groups.c %D%/groups.h \
	%D%/main_loop.c %D%/main_loop.h \
	%D%/phasing.c %D%/phasing.h \
	%D%/roster.c %D%/roster.h \
	%D%/series.c %D%/series.h \
	%D%/spells.c %D%/spells.h \
	%D%/table.c %D%/table.h \
	%D%/tally.c %D%/tally.h
