libbare_la_SOURCES += %D%/accept.c %D%/accept.h

libcore_la_SOURCES += \
	%D%/bandwidth.c %D%/bandwidth.h \
	%D%/capacity.c %D%/capacity.h \
	%D%/fit.c %D%/fit.h \
	%D%/goal.h \
	%D%/link_loads.c %D%/link_loads.h \
	%D%/metrics.c %D%/metrics.h \
	%D%/score.c %D%/score.h \
	%D%/score_json.c %D%/score_json.h
