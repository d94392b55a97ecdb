libbare_la_SOURCES += \
	%D%/about.c %D%/about.h \
	%D%/container.c %D%/container.h \
	%D%/shell.c %D%/shell.h

libcore_la_SOURCES += \
	%D%/application.c %D%/application.h \
	%D%/command.c %D%/command.h \
	%D%/ranks.c %D%/ranks.h \
	%D%/sketch.c %D%/sketch.h \
	%D%/torchrun.c %D%/torchrun.h
