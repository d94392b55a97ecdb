EXTRA_DIST += \
	%D%/calls.tab \
	%D%/generate.awk

RECORDER_GENERATED = %D%/wrappers.c
CLEANFILES += $(RECORDER_GENERATED)
DISTCLEANFILES = weak-openmpi.h weak-mpich.h

$(RECORDER_GENERATED): %D%/generate.awk %D%/calls.tab
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(AWK) \
		-f $(srcdir)/%D%/generate.awk \
		$(srcdir)/%D%/calls.tab >$@.tmp && mv $@.tmp $@

# What is loaded into other people's programs cannot bring a sanitizer's
# runtime along, so it has its own plain build of the parts of lib/ it needs.
PLAIN_CFLAGS = $(AM_CFLAGS) -fno-sanitize=all
RECORDER_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version -Wl,-z,nodelete \
	-Wl,--gc-sections

if HAVE_MPI
noinst_LTLIBRARIES += libpreload.la
libpreload_la_CFLAGS = $(PLAIN_CFLAGS) -ffunction-sections
libpreload_la_SOURCES = \
	lib/application/container.c lib/application/shell.c \
	lib/application/sketch.c lib/record/settings.c \
	lib/base/alloc.c lib/base/buffer.c lib/base/clock.c lib/base/error.c \
	lib/base/file.c lib/base/span.c lib/base/wire.c lib/mpi/linkage.c \
	lib/mpi/symbols.c \
	lib/profile/collective.c lib/record/dump.c \
	lib/record/epochs.c lib/record/groups.c lib/record/spells.c \
	lib/record/table.c lib/record/tally.c \
	%D%/writer.c %D%/writer.h

pkglib_LTLIBRARIES += recorder.la
recorder_la_SOURCES = \
	%D%/entry.c %D%/entry.h \
	%D%/image.c %D%/image.h \
	%D%/runtime.c
recorder_la_CFLAGS = $(PLAIN_CFLAGS)
recorder_la_LDFLAGS = $(RECORDER_LDFLAGS)
recorder_la_LIBADD = libpreload.la -ldl

# Linked without the C library, it gets no versions of symbols. Before glibc
# 2.34, dlopen() is in libdl.
pkglib_LTLIBRARIES += preload.la
preload_la_SOURCES = %D%/preload.c
preload_la_CFLAGS = $(PLAIN_CFLAGS)
preload_la_LDFLAGS = $(RECORDER_LDFLAGS) -Wc,-nodefaultlibs \
	-Wl,--no-as-needed,-l:libdl.so.2
endif

RECORDER_FILES = \
	%D%/collectives.c %D%/collectives.h \
	%D%/comm.c %D%/comm.h \
	%D%/gaps.c %D%/gaps.h \
	%D%/hooks.h \
	%D%/io.c %D%/io.h \
	%D%/layout.c %D%/layout.h \
	%D%/messages.c %D%/messages.h \
	%D%/recorder.c %D%/recorder.h \
	%D%/usage.c %D%/usage.h

if HAVE_OPENMPI
pkglib_LTLIBRARIES += recorder-openmpi.la
recorder_openmpi_la_SOURCES = $(RECORDER_FILES)
nodist_recorder_openmpi_la_SOURCES = %D%/wrappers.c
recorder_openmpi_la_CFLAGS = $(PLAIN_CFLAGS) $(OPENMPI_CFLAGS) \
	-include weak-openmpi.h
recorder_openmpi_la_LDFLAGS = $(RECORDER_LDFLAGS)
recorder_openmpi_la_LIBADD = libpreload.la
$(recorder_openmpi_la_OBJECTS): weak-openmpi.h
endif

if HAVE_MPICH
pkglib_LTLIBRARIES += recorder-mpich.la
recorder_mpich_la_SOURCES = $(RECORDER_FILES)
nodist_recorder_mpich_la_SOURCES = %D%/wrappers.c
recorder_mpich_la_CFLAGS = $(PLAIN_CFLAGS) $(MPICH_CFLAGS) \
	-include weak-mpich.h
recorder_mpich_la_LDFLAGS = $(RECORDER_LDFLAGS)
recorder_mpich_la_LIBADD = libpreload.la
$(recorder_mpich_la_OBJECTS): weak-mpich.h
endif
