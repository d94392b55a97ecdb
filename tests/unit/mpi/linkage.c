/* Stand-ins for libraries, all under one name and in a folder with blanks. */
#include "lib/mpi/linkage.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/mpi/symbols.h"
#include "tests/unit/runner.h"

#define FOLDER "a (b) c"
#define LIBRARY FOLDER "/libmpi.so.12"
#define MPI_3 "PMPI_Init, PMPI_Get_library_version"

static char scratch[] = "/tmp/linkage.XXXXXX";

static void shell(const char *command)
{
    ck_assert_int_eq(system(command), 0); /* NOLINT(cert-env33-c) */
}

static void enter_scratch(void)
{
    ck_assert(mkdtemp(scratch) && chdir(scratch) == 0);
    shell("mkdir '" FOLDER "'");
}

static void leave_scratch(void)
{
    setenv("SCRATCH", scratch, 1);
    shell("rm -r \"$SCRATCH\"");
}

/* Make a library that defines the symbols, and ./program, which links it. */
static void build(const char *symbols)
{
    setenv("SYMBOLS", symbols, 1);
    shell("echo \"int $SYMBOLS;\" | cc -shared -xc - -o '" LIBRARY
          "' -Wl,-soname,libmpi.so.12 && echo 'int main(void) { return 0; }' | "
          "cc -Wl,--no-as-needed '" LIBRARY "' -xc - -o program "
          "'-Wl,-rpath,$ORIGIN/" FOLDER "'");
}

START_TEST(libraries_are_known_by_their_symbols)
{
    static const struct {
        const char *symbols;
        enum ta_linkage linkage;
        bool cray;
    } cases[] = {
        {"MPI_Init", TA_LINKAGE_NONE, false},
        {MPI_3, TA_LINKAGE_OTHER_MPI, false},
        {"PMPI_Init, MPIR_Dup_fn", TA_LINKAGE_OTHER_MPI, false},
        {MPI_3 ", ompi_mpi_comm_world", TA_LINKAGE_OPENMPI, false},
        {MPI_3 ", MPIR_Dup_fn, PMI_Init", TA_LINKAGE_MPICH, false},
        {MPI_3 ", MPIR_Dup_fn, PMI_Get_numpes_on_smp", TA_LINKAGE_MPICH, true},
    };

    enter_scratch();
    for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
        enum ta_linkage linkage;
        bool cray;

        build(cases[i].symbols);
        ck_assert(!ta_linkage_of_program("program", &linkage, NULL));
        ck_assert_int_eq(linkage, cases[i].linkage);
        ck_assert(!ta_linkage_uses_cray_pmi("program", &cray, NULL));
        ck_assert(cray == cases[i].cray);
    }
    leave_scratch();
}
END_TEST

static bool defines_init(void)
{
    struct ta_symbols symbols;

    ta_symbols_open(&symbols, LIBRARY);
    bool found = ta_symbols_define(&symbols, "PMPI_Init");

    ck_assert(!ta_symbols_define(&symbols, "PMPI_Ini"));
    ta_symbols_close(&symbols);
    return found;
}

START_TEST(damaged_libraries_are_read_within_bounds)
{
    int lost = 0;

    enter_scratch();
    build(MPI_3);
    int fd = open(LIBRARY, O_RDWR | O_CLOEXEC);
    off_t size = lseek(fd, 0, SEEK_END);

    for (off_t at = 0; at + 4 <= size; at += 4) {
        char sound[4];

        ck_assert(pread(fd, sound, 4, at) == 4);
        ck_assert(pwrite(fd, "\xf8\xff\xff\xff", 4, at) == 4);
        lost += !defines_init();
        ck_assert(pwrite(fd, sound, 4, at) == 4);
    }
    ck_assert(lost > 0 && defines_init());
    for (size /= 2; size > 0; size /= 2)
        ck_assert(ftruncate(fd, size) == 0 && !defines_init());
    close(fd);
    leave_scratch();
}
END_TEST

TEST_CASE(linkage, libraries_are_known_by_their_symbols,
          damaged_libraries_are_read_within_bounds)
