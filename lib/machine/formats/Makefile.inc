libcore_la_SOURCES += \
	%D%/cray_locations.c \
	%D%/cray_nodes.c %D%/cray_nodes.h \
	%D%/cray_tables.c \
	%D%/ibnetdiscover.c \
	%D%/loader.c %D%/loader.h \
	%D%/native.c %D%/native.h \
	%D%/native_dragonfly.c \
	%D%/native_fields.c \
	%D%/native_graph.c \
	%D%/native_latency.c \
	%D%/native_matrix.c \
	%D%/native_torus.c \
	%D%/native_tree.c \
	%D%/slurm.h \
	%D%/slurm_conf.c \
	%D%/slurm_lattice.c \
	%D%/slurm_tree.c \
	%D%/slurm_yaml.c \
	%D%/sources.c %D%/sources.h
