libcore_la_SOURCES += \
	%D%/access_order.c \
	%D%/aps.c \
	%D%/cells.c %D%/cells.h \
	%D%/columns.c %D%/columns.h \
	%D%/edges.c %D%/edges.h \
	%D%/format.c %D%/format.h \
	%D%/heading.c %D%/heading.h \
	%D%/market.c %D%/market.h \
	%D%/market_writer.c \
	%D%/metis.c \
	%D%/monitoring.c %D%/monitoring.h \
	%D%/openfoam.c \
	%D%/pattern_line.c \
	%D%/pattern_yaml.c \
	%D%/scotch_graph.c \
	%D%/table.c
