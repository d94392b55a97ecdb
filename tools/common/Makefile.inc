libcli_la_SOURCES += \
	%D%/cli.c %D%/cli.h \
	%D%/mapping.c %D%/mapping.h \
	%D%/measuring.c %D%/measuring.h \
	%D%/problem.c %D%/problem.h

# What the programs in tools/ share.
noinst_LTLIBRARIES += libcli.la
