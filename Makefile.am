# One build for the whole tree. Each file in mk/ adds one part of the product:
# its sources, programs, data, man pages and tests.
ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir) \
	-DTA_BINDIR='"$(bindir)"' \
	-DTA_SBINDIR='"$(sbindir)"' \
	-DTA_PKGLIBDIR='"$(pkglibdir)"' \
	-DTA_PKGLIBEXECDIR='"$(pkglibexecdir)"' \
	-DTA_PKGDATADIR='"$(pkgdatadir)"' \
	-DTA_SYSCONFDIR='"$(sysconfdir)"' \
	-DTA_LOCALSTATEDIR='"$(localstatedir)"' \
	$(YAML_CFLAGS) $(JANSSON_CFLAGS) $(ZLIB_CFLAGS) $(NETTLE_CFLAGS) \
	$(HWLOC_CFLAGS) $(SCOTCH_CFLAGS) $(SECCOMP_CFLAGS)
AM_CFLAGS = $(TA_CFLAGS)
AM_LDFLAGS = $(TA_LDFLAGS)

# libbare.la needs nothing but the C library, so the plugin and the recorder
# may link it. libcore.la is all of lib/.
noinst_LTLIBRARIES = libbare.la libcore.la
libbare_la_SOURCES =
libcore_la_SOURCES =
libcore_la_LIBADD = libbare.la $(YAML_LIBS) $(JANSSON_LIBS) $(ZLIB_LIBS) \
	$(NETTLE_LIBS) $(HWLOC_LIBS) $(SCOTCH_LIBS) -lm

bin_PROGRAMS =
sbin_PROGRAMS =
pkglibexec_PROGRAMS =
pkglib_LTLIBRARIES =
noinst_PROGRAMS =
EXTRA_PROGRAMS =
topoaware_SOURCES =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST =
# Sources of man pages, as docs/man/NAME.SECTION.scd.
SCD_PAGES =

# `make check` runs UNIT_TESTS. TEST_HELPERS are programs that tests start.
UNIT_TESTS =
TEST_HELPERS =
UNIT_LIBS = libunit.la libcore.la $(CHECK_LIBS)
check_PROGRAMS = $(TEST_HELPERS)
if HAVE_CHECK
check_LTLIBRARIES = libunit.la
check_PROGRAMS += $(UNIT_TESTS)
TESTS = $(UNIT_TESTS)
endif
libunit_la_SOURCES = tests/unit/runner.c tests/unit/runner.h

include mk/base.am
include mk/profile.am
include mk/machine.am
include mk/mapper.am
include mk/papers.am
include mk/command.am
include mk/mapd.am
include mk/plugin.am
include mk/recorder.am
include mk/mpi.am
include mk/locality.am
include mk/evidence.am
include mk/package.am
