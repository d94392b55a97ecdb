libbare_la_SOURCES += \
	%D%/client.c %D%/client.h \
	%D%/fields.c %D%/fields.h \
	%D%/frame.c %D%/frame.h \
	%D%/message.c %D%/message.h \
	%D%/self_test.h \
	%D%/status.c %D%/status.h
