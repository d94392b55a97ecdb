EXTRA_DIST += \
	%D%/bindings.F90 \
	%D%/melt.lammps \
	%D%/probe.c \
	%D%/tool.c \
	%D%/work.c

# Programs with known traffic, for tests/command/record*.bats.
TRAFFIC_FILES = \
	%D%/files.c \
	%D%/groups.c \
	%D%/layouts.c \
	%D%/life.c \
	%D%/main.c \
	%D%/pairs.c \
	%D%/phases.c \
	%D%/traffic.h \
	tools/recorder/layout.c
FORTRAN_BINDINGS = mpifh usempi f08
FORTRAN_HELPERS =
CLEANFILES += $(FORTRAN_HELPERS)
check_DATA = $(FORTRAN_HELPERS)

# mpif.h declares no interfaces, so buffers of two types need the last flag.
COMPILE_BINDINGS = $(AM_V_GEN)$(MKDIR_P) $(@D) && $(1) -o $@ $< -DBINDING_$* \
	-w -fallow-argument-mismatch

TEST_HELPERS += %D%/describe
%C%_describe_LDADD = libcore.la

if HAVE_OPENMPI
TEST_HELPERS += %D%/traffic-openmpi
%C%_traffic_openmpi_SOURCES = $(TRAFFIC_FILES)
%C%_traffic_openmpi_CFLAGS = $(PLAIN_CFLAGS) $(OPENMPI_CFLAGS)
%C%_traffic_openmpi_LDADD = libpreload.la $(OPENMPI_LIBS)
endif

if HAVE_MPICH
TEST_HELPERS += %D%/traffic-mpich
%C%_traffic_mpich_SOURCES = $(TRAFFIC_FILES)
%C%_traffic_mpich_CFLAGS = $(PLAIN_CFLAGS) $(MPICH_CFLAGS)
%C%_traffic_mpich_LDADD = libpreload.la $(MPICH_LIBS)
endif

if HAVE_OPENMPI_FORTRAN
FORTRAN_HELPERS += $(FORTRAN_BINDINGS:%=%D%/%-openmpi)
$(FORTRAN_BINDINGS:%=%D%/%-openmpi): %D%/%-openmpi: \
		%D%/bindings.F90
	$(call COMPILE_BINDINGS,$(OPENMPI_FC))
endif

if HAVE_MPICH_FORTRAN
FORTRAN_HELPERS += $(FORTRAN_BINDINGS:%=%D%/%-mpich)
$(FORTRAN_BINDINGS:%=%D%/%-mpich): %D%/%-mpich: \
		%D%/bindings.F90
	$(call COMPILE_BINDINGS,$(MPICH_FC) -DWITH_MPICH)
endif
