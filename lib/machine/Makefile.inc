libcore_la_SOURCES += \
	%D%/allocation.c %D%/allocation.h \
	%D%/latency.c %D%/latency.h \
	%D%/locate.c %D%/locate.h \
	%D%/machine.c %D%/machine.h \
	%D%/metric_names.c %D%/metric_names.h \
	%D%/network.h \
	%D%/rca.c %D%/rca.h \
	%D%/scontrol.c %D%/scontrol.h \
	%D%/time_model.c %D%/time_model.h

AM_CPPFLAGS += $(RCA_CFLAGS)
libcore_la_LIBADD += $(RCA_LIBS)
