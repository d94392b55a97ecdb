# One program for each folder of lib/, for mapd and for the plugin.
UNIT_LIBS = libunit.la libcore.la $(CHECK_LIBS)
libunit_la_SOURCES = \
	%D%/fixture.c %D%/fixture.h \
	%D%/program.c %D%/program.h \
	%D%/runner.c %D%/runner.h \
	%D%/scratch.c %D%/scratch.h

UNIT_TESTS += %D%/test_application
%C%_test_application_LDADD = $(UNIT_LIBS)
%C%_test_application_SOURCES = \
	%D%/application/application.c \
	%D%/application/ranks.c

UNIT_TESTS += %D%/test_base
%C%_test_base_LDADD = $(UNIT_LIBS)
%C%_test_base_SOURCES = \
	%D%/base/containers.c \
	%D%/base/file.c

UNIT_TESTS += %D%/test_binding
%C%_test_binding_LDADD = $(UNIT_LIBS)
%C%_test_binding_SOURCES = \
	%D%/binding/binding.c \
	%D%/binding/spread.c

UNIT_TESTS += %D%/test_cost
%C%_test_cost_LDADD = $(UNIT_LIBS)
%C%_test_cost_SOURCES = \
	%D%/cost/bound.c \
	%D%/cost/capacity.c \
	%D%/cost/fit.c \
	%D%/cost/metrics.c \
	%D%/cost/price.c \
	%D%/cost/saving.c \
	%D%/cost/score.c

UNIT_TESTS += %D%/test_graph
%C%_test_graph_LDADD = $(UNIT_LIBS)
%C%_test_graph_SOURCES = \
	%D%/graph/access.c \
	%D%/graph/clique.c

UNIT_TESTS += %D%/test_history
%C%_test_history_LDADD = $(UNIT_LIBS)
%C%_test_history_SOURCES = \
	%D%/history/account.c \
	%D%/history/journal.c \
	%D%/history/steps.c \
	%D%/history/trials.c

UNIT_TESTS += %D%/test_learn
%C%_test_learn_LDADD = $(UNIT_LIBS)
%C%_test_learn_SOURCES = \
	%D%/learn/folders.c \
	%D%/learn/lesson.c \
	%D%/learn/sketch.c

# It has its own rca.c, built against the test double of rca_lib.h.
UNIT_TESTS += %D%/test_machine
%C%_test_machine_LDADD = $(UNIT_LIBS)
%C%_test_machine_CPPFLAGS = -I$(srcdir)/%D%/machine $(AM_CPPFLAGS) \
	-DHAVE_RCA=1 -DHAVE_RCA_GET_MAX_DIMENSION=1
%C%_test_machine_SOURCES = \
	%D%/machine/formats.c \
	%D%/machine/helpers.c \
	%D%/machine/helpers.h \
	%D%/machine/latency.c \
	%D%/machine/laws.h \
	%D%/machine/networks.c \
	%D%/machine/rca_double.c \
	%D%/machine/rca_lib.h \
	lib/machine/rca.c

UNIT_TESTS += %D%/test_mapd
%C%_test_mapd_LDADD = libmapd.la $(UNIT_LIBS)
%C%_test_mapd_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=ta_alloc -Wl,--wrap=ta_grow
%C%_test_mapd_SOURCES = \
	%D%/mapd/cache.c \
	%D%/mapd/confine.c \
	%D%/mapd/server.c \
	%D%/mapd/settings.c \
	tests/mapd/rig.h

UNIT_TESTS += %D%/test_mapping
%C%_test_mapping_LDADD = $(UNIT_LIBS)
%C%_test_mapping_SOURCES = \
	%D%/mapping/auto.c \
	%D%/mapping/blocking.c \
	%D%/mapping/capacities.c \
	%D%/mapping/candidates.c \
	%D%/mapping/contract.c \
	%D%/mapping/greedy.c \
	%D%/mapping/io.c \
	%D%/mapping/ordering.c \
	%D%/mapping/parts.c \
	%D%/mapping/pmi_limit.c \
	%D%/mapping/topology.c

UNIT_TESTS += %D%/test_no_scotch
%C%_test_no_scotch_LDADD = lib/mapping/initial/no_scotch.lo $(UNIT_LIBS)
%C%_test_no_scotch_SOURCES = %D%/mapping/no_scotch.c

UNIT_TESTS += %D%/test_mpi
%C%_test_mpi_LDADD = $(UNIT_LIBS)
%C%_test_mpi_SOURCES = \
	%D%/mpi/linkage.c \
	%D%/mpi/protect.c

UNIT_TESTS += %D%/test_placement
%C%_test_placement_LDADD = $(UNIT_LIBS)
%C%_test_placement_SOURCES = %D%/placement/formats.c

if HAVE_SLURM
UNIT_TESTS += %D%/test_plugin
endif
%C%_test_plugin_LDADD = $(UNIT_LIBS)
%C%_test_plugin_CPPFLAGS = $(topoaware_la_CPPFLAGS)
%C%_test_plugin_SOURCES = \
	%D%/plugin/sequence.c \
	slurm_plugin/layout.c \
	slurm_plugin/sequence.c

UNIT_TESTS += %D%/test_probe
%C%_test_probe_LDADD = $(UNIT_LIBS)
%C%_test_probe_SOURCES = %D%/probe/survey.c

UNIT_TESTS += %D%/test_profile
%C%_test_profile_LDADD = $(UNIT_LIBS)
%C%_test_profile_SOURCES = \
	%D%/profile/collective.c \
	%D%/profile/containers.c \
	%D%/profile/formats.c \
	%D%/profile/headers.c \
	%D%/profile/helpers.h \
	%D%/profile/patterns.c \
	%D%/profile/phases.c \
	%D%/profile/reports.c \
	%D%/profile/store.c \
	%D%/profile/training.c

UNIT_TESTS += %D%/test_protocol
%C%_test_protocol_LDADD = $(UNIT_LIBS)
%C%_test_protocol_SOURCES = %D%/protocol/message.c

UNIT_TESTS += %D%/test_public
%C%_test_public_LDADD = libpublic.la $(UNIT_LIBS)
%C%_test_public_SOURCES = %D%/public/library.c

UNIT_TESTS += %D%/test_record
%C%_test_record_LDADD = $(UNIT_LIBS)
%C%_test_record_SOURCES = \
	%D%/record/adjacency.c \
	%D%/record/collector.c \
	%D%/record/dump.c \
	%D%/record/folder.c \
	%D%/record/job.c %D%/record/job.h \
	%D%/record/roster.c \
	%D%/record/table.c

UNIT_TESTS += %D%/test_replay
%C%_test_replay_LDADD = $(UNIT_LIBS)
%C%_test_replay_SOURCES = %D%/replay/agenda.c %D%/replay/replay.c

UNIT_TESTS += %D%/test_report
%C%_test_report_LDADD = $(UNIT_LIBS)
%C%_test_report_SOURCES = %D%/report/report.c

UNIT_TESTS += %D%/test_slurm
%C%_test_slurm_LDADD = $(UNIT_LIBS)
%C%_test_slurm_SOURCES = %D%/slurm/hostlist.c

UNIT_TESTS += %D%/test_stats
%C%_test_stats_LDADD = $(UNIT_LIBS)
%C%_test_stats_SOURCES = %D%/stats/stats.c

UNIT_TESTS += %D%/test_text
%C%_test_text_LDADD = $(UNIT_LIBS)
%C%_test_text_SOURCES = \
	%D%/text/gzip.c \
	%D%/text/json.c \
	%D%/text/options.c \
	%D%/text/text.c \
	%D%/text/units.c \
	%D%/text/yaml.c
