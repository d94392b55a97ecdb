libcore_la_SOURCES += \
	%D%/anneal.c %D%/anneal.h \
	%D%/assignment.c %D%/assignment.h \
	%D%/balance.c %D%/balance.h \
	%D%/congestion.c %D%/congestion.h \
	%D%/gains.c %D%/gains.h \
	%D%/moves.c %D%/moves.h \
	%D%/pieces.c %D%/pieces.h \
	%D%/relieve.c %D%/relieve.h \
	%D%/routes.c %D%/routes.h \
	%D%/scatter.c %D%/scatter.h \
	%D%/usage.c %D%/usage.h
