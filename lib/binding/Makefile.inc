libbare_la_SOURCES += \
	%D%/match.c %D%/match.h \
	%D%/plan.c %D%/plan.h \
	%D%/spread.c %D%/spread.h

libcore_la_SOURCES += \
	%D%/crossing.c %D%/crossing.h \
	%D%/hardware.c %D%/hardware.h \
	%D%/loads.c %D%/loads.h \
	%D%/order.c %D%/order.h
