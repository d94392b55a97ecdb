libbare_la_SOURCES += \
	%D%/counts.c \
	%D%/hostlist.c %D%/hostlist.h \
	%D%/hostlist_parse.c \
	%D%/hostlist_private.h \
	%D%/pmi_map.c %D%/pmi_map.h
