libcore_la_SOURCES += \
	%D%/findings.c %D%/findings.h \
	%D%/levels.c \
	%D%/saturation.c %D%/saturation.h \
	%D%/survey.c %D%/survey.h
