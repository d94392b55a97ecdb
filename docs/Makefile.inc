EXTRA_DIST += \
	%D%/administrators.md \
	%D%/algorithms.md \
	%D%/benchmarks.md \
	%D%/binding.md \
	%D%/contributing.md \
	%D%/cost.md \
	%D%/evidence.md \
	%D%/formats.md \
	%D%/learning.md \
	%D%/machines.md \
	%D%/offline.md \
	%D%/papers.md \
	%D%/plugin.md \
	%D%/profiles.md \
	%D%/protocol.md \
	%D%/recording.md \
	%D%/report.svg \
	%D%/training.md \
	%D%/users.md

SCD_PAGES += \
	%D%/man/libtopoaware.3.scd \
	%D%/man/mapd.8.scd \
	%D%/man/mapd.yaml.5.scd \
	%D%/man/topoaware-compare.1.scd \
	%D%/man/topoaware-cores.1.scd \
	%D%/man/topoaware-doctor.1.scd \
	%D%/man/topoaware-explain.1.scd \
	%D%/man/topoaware-fit.1.scd \
	%D%/man/topoaware-history.1.scd \
	%D%/man/topoaware-machine.1.scd \
	%D%/man/topoaware-machine.5.scd \
	%D%/man/topoaware-map.1.scd \
	%D%/man/topoaware-placement.5.scd \
	%D%/man/topoaware-plugin.8.scd \
	%D%/man/topoaware-probe.1.scd \
	%D%/man/topoaware-profile.1.scd \
	%D%/man/topoaware-profile.5.scd \
	%D%/man/topoaware-record.1.scd \
	%D%/man/topoaware-recording.5.scd \
	%D%/man/topoaware-replay.1.scd \
	%D%/man/topoaware-report.1.scd \
	%D%/man/topoaware-run.1.scd \
	%D%/man/topoaware-score.1.scd \
	%D%/man/topoaware-status.1.scd \
	%D%/man/topoaware-step.5.scd \
	%D%/man/topoaware-times.5.scd \
	%D%/man/topoaware-trial.1.scd \
	%D%/man/topoaware.1.scd

codeexampledir = $(docdir)/examples
dist_codeexample_DATA = %D%/examples/reorder.c

# Man pages are built where scdoc is found.
EXTRA_DIST += $(SCD_PAGES)
CLEANFILES += $(SCD_PAGES:.scd=)
if HAVE_SCDOC
man_MANS = $(SCD_PAGES:.scd=)
man1_MANS =
man3_MANS =
man5_MANS =
man7_MANS =
man8_MANS =

$(man_MANS): %: %.scd
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(SCDOC) <$< >$@.tmp && mv $@.tmp $@
endif
