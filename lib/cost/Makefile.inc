libbare_la_SOURCES += %D%/accept.c %D%/accept.h
libbare_la_SOURCES += %D%/saving.c %D%/saving.h

libcore_la_SOURCES += \
	%D%/bandwidth.c %D%/bandwidth.h \
	%D%/bound.c %D%/bound.h \
	%D%/capacity.c %D%/capacity.h \
	%D%/chains.c %D%/chains.h \
	%D%/fit.c %D%/fit.h \
	%D%/goal.h \
	%D%/judge.c %D%/judge.h \
	%D%/link_loads.c %D%/link_loads.h \
	%D%/lower.c %D%/lower.h \
	%D%/maximum.h \
	%D%/metrics.c %D%/metrics.h \
	%D%/price.c %D%/price.h \
	%D%/relays.c %D%/relays.h \
	%D%/room.c %D%/room.h \
	%D%/score.c %D%/score.h \
	%D%/score_json.c %D%/score_json.h \
	%D%/stages.c %D%/stages.h \
	%D%/timer.c %D%/timer.h \
	%D%/variant.c %D%/variant.h
