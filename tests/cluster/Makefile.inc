EXTRA_DIST += \
	%D%/cluster \
	%D%/common.sh \
	%D%/configure.sh \
	%D%/demo \
	%D%/demo-job \
	%D%/enter.sh \
	%D%/head.sh \
	%D%/helpers.bash \
	%D%/in-debian \
	%D%/mapd.sh \
	%D%/mounts.sh \
	%D%/mpi-srun \
	%D%/node.sh \
	%D%/options.sh \
	%D%/shaped.sh \
	%D%/show.sh \
	%D%/supervise.sh \
	%D%/with-mpi \
	%D%/yield.c
