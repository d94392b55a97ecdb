shippeddir = $(pkgdatadir)/profiles
dist_shipped_DATA = \
	%D%/amg.yaml \
	%D%/hpcg.yaml \
	%D%/lammps.yaml \
	%D%/lulesh.yaml \
	%D%/milc.yaml \
	%D%/wrf.yaml
