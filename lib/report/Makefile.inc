libcore_la_SOURCES += \
	%D%/allocation.c \
	%D%/coordinates.c %D%/coordinates.h \
	%D%/figures.h \
	%D%/heat.c \
	%D%/links.c \
	%D%/methods.c \
	%D%/pairs.c \
	%D%/report.c %D%/report.h \
	%D%/svg.c %D%/svg.h \
	%D%/verdict.c %D%/verdict.h \
	%D%/violins.c
