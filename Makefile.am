# One build for the whole tree. Each folder's Makefile.inc lists what the
# folder holds.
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
topoaware_la_SOURCES =
libcli_la_SOURCES =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST =
# Sources of man pages, as docs/man/NAME.SECTION.scd.
SCD_PAGES =

# `make check` runs UNIT_TESTS. TEST_HELPERS are programs that tests start.
UNIT_TESTS =
TEST_HELPERS =
check_PROGRAMS = $(TEST_HELPERS)
if HAVE_CHECK
check_LTLIBRARIES = libunit.la
check_PROGRAMS += $(UNIT_TESTS)
TESTS = $(UNIT_TESTS)
endif

include lib/application/Makefile.inc
include lib/base/Makefile.inc
include lib/binding/Makefile.inc
include lib/cost/Makefile.inc
include lib/graph/Makefile.inc
include lib/history/Makefile.inc
include lib/launch/Makefile.inc
include lib/learn/Makefile.inc
include lib/machine/Makefile.inc
include lib/machine/formats/Makefile.inc
include lib/machine/networks/Makefile.inc
include lib/mapping/Makefile.inc
include lib/mapping/auto/Makefile.inc
include lib/mapping/initial/Makefile.inc
include lib/mapping/papers/Makefile.inc
include lib/mapping/pmi/Makefile.inc
include lib/mapping/refine/Makefile.inc
include lib/mapping/target/Makefile.inc
include lib/mpi/Makefile.inc
include lib/placement/Makefile.inc
include lib/probe/Makefile.inc
include lib/profile/Makefile.inc
include lib/profile/formats/Makefile.inc
include lib/protocol/Makefile.inc
include lib/public/Makefile.inc
include lib/record/Makefile.inc
include lib/replay/Makefile.inc
include lib/report/Makefile.inc
include lib/slurm/Makefile.inc
include lib/stats/Makefile.inc
include lib/text/Makefile.inc
include mapd/Makefile.inc
include slurm_plugin/Makefile.inc
include tools/common/Makefile.inc
include tools/cores/Makefile.inc
include tools/dev/Makefile.inc
include tools/mpi/Makefile.inc
include tools/recorder/Makefile.inc
include tools/topoaware/Makefile.inc
include docs/Makefile.inc
include etc/Makefile.inc
include profiles/Makefile.inc
include tests/bench/Makefile.inc
include tests/cluster/Makefile.inc
include tests/fuzz/Makefile.inc
include tests/mapd/Makefile.inc
include tests/recorder/Makefile.inc
include tests/system/Makefile.inc
include tests/unit/Makefile.inc

EXTRA_DIST += README.md
dist_doc_DATA = CHANGELOG.md

# rpmbuild -tb looks for the spec at the top of the tarball. The folders that
# ship whole bring along what was built in them, so that is taken out again.
EXTRA_DIST += debian etc/packaging/topoaware.spec.in
dist-hook:
	sed 's/[@]PACKAGE_VERSION@/$(PACKAGE_VERSION)/' \
		$(srcdir)/etc/packaging/topoaware.spec.in >$(distdir)/topoaware.spec
	find $(distdir)/tests \( -name .deps -o -name .libs -o -name .dirstamp \
		-o -name '*.o' -o -name '*.lo' -o -name __pycache__ \) \
		-prune -exec rm -rf {} +
	cd $(distdir) && rm -f $(TEST_HELPERS) \
		$$(find tests/fuzz -maxdepth 1 -name 'fuzz_*' ! -name '*.c')

# ./dev finds these tests by name, so they ship as folders.
EXTRA_DIST += .ci/run .clang-format .clang-tidy tools/mpi/.clang-tidy \
	dev tools/dev \
	tests/command tests/fuzz tests/package tests/system
