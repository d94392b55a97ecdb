EXTRA_DIST += \
	%D%/common.sh \
	%D%/cores \
	%D%/fabric \
	%D%/launch \
	%D%/mapd \
	%D%/mapper \
	%D%/pmi \
	%D%/recorder \
	%D%/training \
	%D%/emulated/applications.sh \
	%D%/emulated/learning.sh \
	%D%/emulated/melt.lmp \
	%D%/emulated/part \
	%D%/emulated/poisson.c \
	%D%/emulated/run \
	%D%/emulated/salt.lmp \
	%D%/emulated/silicon.pwi \
	%D%/emulated/train.py \
	%D%/emulated/water.mdp \
	%D%/papers/run \
	%D%/programs/programs.c \
	%D%/programs/run \
	%D%/recording/ping_pong.c \
	%D%/recording/silicon.pwi \
	%D%/wire/part \
	%D%/wire/run \
	%D%/wire/traffic.c

# What the scripts that use %D%/common.sh are called with.
BENCH_TOOLS = topoaware$(EXEEXT) %D%/papers/inputs$(EXEEXT)

.PHONY: bench bench-fabric bench-training
bench: $(BENCH_TOOLS)
	$(srcdir)/%D%/mapper $(BENCH_TOOLS) $(PARTS)

bench-fabric: $(BENCH_TOOLS)
	$(srcdir)/%D%/fabric $(BENCH_TOOLS) $(PARTS)

.PHONY: bench-pmi
bench-pmi: $(BENCH_TOOLS)
	$(srcdir)/%D%/pmi $(BENCH_TOOLS) $(PARTS)

bench-training: $(BENCH_TOOLS)
	$(srcdir)/%D%/training $(BENCH_TOOLS) $(PARTS)

EXTRA_PROGRAMS += %D%/papers/inputs
CLEANFILES += %D%/papers/inputs$(EXEEXT)
%C%_papers_inputs_LDADD = libcore.la
%C%_papers_inputs_SOURCES = \
	%D%/papers/allocation.c \
	%D%/papers/inputs.h \
	%D%/papers/main.c \
	%D%/papers/mesh.c

# PARTS may name some of the parts that the script lists.
.PHONY: bench-papers
bench-papers: $(BENCH_TOOLS)
	$(srcdir)/%D%/papers/run $(BENCH_TOOLS) $(PARTS)

EXTRA_PROGRAMS += %D%/mapd_load
%C%_mapd_load_LDADD = libcli.la libcore.la
CLEANFILES += %D%/mapd_load

# It measures what is installed.
.PHONY: bench-mapd
bench-mapd:
	TOPOAWARE_PREFIX='$(prefix)' TOPOAWARE_BUILD='$(abs_builddir)' \
		$(srcdir)/%D%/mapd

# It measures what is installed.
.PHONY: bench-launch
bench-launch:
	TOPOAWARE_PREFIX='$(prefix)' $(srcdir)/%D%/launch

# It measures what is installed.
.PHONY: bench-recorder
bench-recorder:
	TOPOAWARE_PREFIX='$(prefix)' PATH='$(bindir)':$$PATH \
		$(srcdir)/%D%/recorder $(PARTS)

# It measures what is installed. PARTS may name some of the script's parts.
.PHONY: bench-emulated
bench-emulated:
	TOPOAWARE_PREFIX='$(prefix)' $(srcdir)/%D%/emulated/run $(PARTS)

# It measures what is installed. PARTS may name some of the programs.
.PHONY: bench-programs
bench-programs:
	PATH='$(bindir)':$$PATH $(srcdir)/%D%/programs/run $(PARTS)

EXTRA_PROGRAMS += %D%/wire/excerpt
%C%_wire_excerpt_LDADD = libcore.la
CLEANFILES += %D%/wire/excerpt$(EXEEXT)

# It measures what is installed. PARTS may name some of the MPI libraries.
.PHONY: bench-wire
bench-wire: %D%/wire/excerpt$(EXEEXT)
	TOPOAWARE_PREFIX='$(prefix)' $(srcdir)/%D%/wire/run $< $(PARTS)
