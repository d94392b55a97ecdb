# replay and probe are linked once for each MPI, around its build of world.c.
world_sources = %D%/world.c %D%/world.h
host_table_sources = %D%/host_table.c %D%/host_table.h
replay_sources = $(host_table_sources) \
	tools/replay/calls.c tools/replay/calls.h \
	tools/replay/main.c \
	tools/replay/plan.c tools/replay/plan.h \
	tools/replay/player.c tools/replay/player.h \
	tools/replay/role.c tools/replay/role.h
probe_sources = $(host_table_sources) \
	tools/probe/main.c \
	tools/probe/rounds.c tools/probe/rounds.h

if HAVE_OPENMPI
noinst_LTLIBRARIES += libworld-openmpi.la
libworld_openmpi_la_SOURCES = $(world_sources)
libworld_openmpi_la_CPPFLAGS = $(AM_CPPFLAGS) $(OPENMPI_CFLAGS)
libworld_openmpi_la_LIBADD = $(OPENMPI_LIBS)
pkglibexec_PROGRAMS += replay-openmpi probe-openmpi
replay_openmpi_SOURCES = $(replay_sources)
replay_openmpi_LDADD = libworld-openmpi.la libcli.la libcore.la
probe_openmpi_SOURCES = $(probe_sources)
probe_openmpi_LDADD = libworld-openmpi.la libcli.la libcore.la
endif

if HAVE_MPICH
noinst_LTLIBRARIES += libworld-mpich.la
libworld_mpich_la_SOURCES = $(world_sources)
libworld_mpich_la_CPPFLAGS = $(AM_CPPFLAGS) $(MPICH_CFLAGS)
libworld_mpich_la_LIBADD = $(MPICH_LIBS)
pkglibexec_PROGRAMS += replay-mpich probe-mpich
replay_mpich_SOURCES = $(replay_sources)
replay_mpich_LDADD = libworld-mpich.la libcli.la libcore.la
probe_mpich_SOURCES = $(probe_sources)
probe_mpich_LDADD = libworld-mpich.la libcli.la libcore.la
endif
