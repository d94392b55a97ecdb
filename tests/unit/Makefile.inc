UNIT_TESTS += %D%/test_base
%C%_test_base_LDADD = $(UNIT_LIBS)
%C%_test_base_SOURCES = \
	%D%/base/cases.h \
	%D%/base/containers.c \
	%D%/base/file.c \
	%D%/base/gzip.c \
	%D%/base/main.c \
	%D%/base/text.c

UNIT_TESTS += %D%/test_profile
%C%_test_profile_LDADD = $(UNIT_LIBS)
%C%_test_profile_SOURCES = \
	%D%/profile/cases.h \
	%D%/profile/formats.c \
	%D%/profile/headers.c \
	%D%/profile/patterns.c \
	%D%/profile/store.c \
	%D%/scratch.c

# This program has its own rca.c, built against the test double of rca_lib.h.
UNIT_TESTS += %D%/test_machine
%C%_test_machine_CPPFLAGS = -I$(srcdir)/tests/unit/machine $(AM_CPPFLAGS) \
	-DHAVE_RCA=1 -DHAVE_RCA_GET_MAX_DIMENSION=1
%C%_test_machine_LDADD = $(UNIT_LIBS)
%C%_test_machine_SOURCES = \
	lib/machine/rca.c \
	%D%/machine/cases.h \
	%D%/machine/formats.c \
	%D%/machine/laws.h \
	%D%/machine/lists.c \
	%D%/machine/main.c \
	%D%/machine/networks.c \
	%D%/machine/rca_double.c \
	%D%/machine/rca_lib.h

UNIT_TESTS += %D%/test_mapper
%C%_test_mapper_LDADD = $(UNIT_LIBS)
%C%_test_mapper_SOURCES = \
	%D%/mapper/auto.c \
	%D%/mapper/cases.h \
	%D%/mapper/main.c \
	%D%/mapper/model.c \
	%D%/mapper/parts.c \
	%D%/papers/fixture.c

UNIT_TESTS += %D%/test_papers
%C%_test_papers_LDADD = $(UNIT_LIBS)
%C%_test_papers_SOURCES = \
	%D%/papers/blocking.c \
	%D%/papers/cases.h \
	%D%/papers/contract.c \
	%D%/papers/fixture.c %D%/papers/fixture.h \
	%D%/papers/greedy.c \
	%D%/papers/io.c \
	%D%/papers/main.c \
	%D%/papers/metrics.c \
	%D%/papers/ordering.c

UNIT_TESTS += %D%/test_placement %D%/test_cli
%C%_test_placement_SOURCES = %D%/placement/formats.c
%C%_test_placement_LDADD = $(UNIT_LIBS)
%C%_test_cli_SOURCES = \
	%D%/cli/cases.h \
	%D%/cli/json.c \
	%D%/cli/main.c \
	%D%/cli/options.c \
	%D%/cli/units.c
%C%_test_cli_LDADD = $(UNIT_LIBS)

UNIT_TESTS += %D%/test_protocol %D%/test_mapd
%C%_test_protocol_SOURCES = \
	%D%/protocol/main.c \
	%D%/protocol/message.c \
	%D%/protocol/steps.c \
	%D%/protocol/suites.h \
	%D%/scratch.c %D%/scratch.h
%C%_test_protocol_LDADD = $(UNIT_LIBS)

%C%_test_mapd_SOURCES = \
	tests/mapd/rig.h \
	%D%/mapd/cache.c \
	%D%/mapd/confine.c \
	%D%/mapd/main.c \
	%D%/mapd/server.c \
	%D%/mapd/settings.c \
	%D%/mapd/suites.h \
	%D%/mapd/within.c \
	%D%/scratch.c %D%/scratch.h
%C%_test_mapd_LDADD = libmapd.la $(UNIT_LIBS)
%C%_test_mapd_LDFLAGS = $(AM_LDFLAGS) \
	-Wl,--wrap=ta_alloc -Wl,--wrap=ta_grow

if HAVE_SLURM
UNIT_TESTS += %D%/test_plugin
endif
%C%_test_plugin_SOURCES = %D%/plugin/sequence.c \
	slurm_plugin/layout.c slurm_plugin/sequence.c
%C%_test_plugin_CPPFLAGS = $(topoaware_la_CPPFLAGS)
%C%_test_plugin_LDADD = $(UNIT_LIBS)

UNIT_TESTS += %D%/test_linkage
%C%_test_linkage_SOURCES = %D%/mpi/linkage.c
%C%_test_linkage_LDADD = $(UNIT_LIBS)

UNIT_TESTS += %D%/test_protect
%C%_test_protect_SOURCES = %D%/mpi/protect.c
%C%_test_protect_LDADD = $(UNIT_LIBS)

UNIT_TESTS += %D%/test_locality
%C%_test_locality_SOURCES = %D%/locality/locality.c
%C%_test_locality_LDADD = $(UNIT_LIBS)

UNIT_TESTS += %D%/test_evidence
%C%_test_evidence_SOURCES = \
	%D%/evidence/cases.h \
	%D%/evidence/explain.c \
	%D%/evidence/main.c \
	%D%/evidence/model.c \
	%D%/evidence/probe.c \
	%D%/evidence/replay.c \
	%D%/evidence/statistics.c
%C%_test_evidence_LDADD = $(UNIT_LIBS)

UNIT_TESTS += %D%/test_report
%C%_test_report_SOURCES = %D%/report/report.c \
	%D%/papers/fixture.c
%C%_test_report_LDADD = $(UNIT_LIBS)

UNIT_TESTS += %D%/test_public
%C%_test_public_SOURCES = %D%/public/library.c
%C%_test_public_LDADD = libpublic.la $(UNIT_LIBS)
