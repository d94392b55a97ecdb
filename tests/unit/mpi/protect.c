/* The settings beside a user's own. tests/system/collectives.bats shows what
 * they do to Open MPI. */
#include "lib/mpi/protect.h"

#include <stdlib.h>

#include "lib/mpi/exposure.h"
#include "tests/unit/runner.h"

#define GATHER "coll_han_gather_dynamic_global_communicator_module"
#define SCATTER "coll_han_scatter_dynamic_global_communicator_module"
#define USE_RULES "coll_han_use_dynamic_file_rules"

static bool han_is_exposed(void)
{
    return ta_protect_missing(NULL) & TA_FAULT_HAN;
}

static void protect(void)
{
    ck_assert(!ta_protect_apply(NULL, NULL));
    ck_assert(!ta_protect_missing(NULL));
}

START_TEST(only_unsafe_values_are_replaced)
{
    clearenv();
    ck_assert(han_is_exposed());
    setenv("OMPI_MCA_" GATHER, "1", 1);
    setenv("OMPI_MCA_" SCATTER, "6", 1);
    protect();
    ck_assert_pstr_eq(getenv("OMPI_MCA_" GATHER), "1");
    ck_assert_pstr_eq(getenv("OMPI_MCA_" SCATTER), "3");

    setenv("OMPI_MCA_" USE_RULES, "true", 1);
    ck_assert(han_is_exposed());
    protect();
    ck_assert_pstr_eq(getenv("OMPI_MCA_" USE_RULES), "0");

    setenv("OMPI_MCA_coll_han_bcast_segsize", "65536", 1);
    ck_assert(han_is_exposed());
    protect();

    setenv("OMPI_MCA_ompi_" SCATTER, "6", 1);
    ck_assert(han_is_exposed());
    protect();
    ck_assert_pstr_eq(getenv("OMPI_MCA_ompi_" SCATTER), "3");
}
END_TEST

START_TEST(the_list_of_components_counts)
{
    static const struct {
        const char *list;
        bool without_han;
        const char *stand_in;
    } cases[] = {{"", false, "3"},
                 {"^hcoll,ucc", false, "3"},
                 {"^hcoll,han", true, "3"},
                 {"^tuned", false, "1"},
                 {"han,basic,libnbc,self", false, "1"},
                 {"tuned,basic,libnbc,self", true, "3"}};

    for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
        clearenv();
        setenv("OMPI_MCA_coll", cases[i].list, 1);
        ck_assert(han_is_exposed() != cases[i].without_han);
        protect();
        ck_assert_pstr_eq(getenv("OMPI_MCA_" GATHER), cases[i].stand_in);
        ck_assert_pstr_eq(getenv("OMPI_MCA_coll"), cases[i].list);
    }
}
END_TEST

START_TEST(intels_algorithm_stays_if_it_is_right_for_every_size)
{
    static const char *const values[][2] = {
        {"2", "2"}, {"5", "4"}, {"0", "4"}, {"", "4"}, {"1:0-100", "4"}};

    for (size_t i = 0; i < sizeof(values) / sizeof(*values); i++) {
        setenv("I_MPI_ADJUST_ALLGATHER", values[i][0], 1);
        protect();
        ck_assert_pstr_eq(getenv("I_MPI_ADJUST_ALLGATHER"), values[i][1]);
    }
}
END_TEST

START_TEST(libraries_are_known_by_their_versions)
{
    static const struct {
        const char *version;
        unsigned faults;
    } cases[] = {
        {"", 0},
        {"Open MPI v4.1.4, package: Debian", 0},
        {"Open MPI v5.0.7, package: Debian", TA_FAULT_HAN},
        {"MPICH Version:\t3.4.3\n", 0},
        {"MPICH Version:\t4.0.2\n", TA_FAULT_MPICH},
        {"MPICH Version:      4.1", TA_FAULT_MPICH},
        {"MPICH Version:      4.2.1", 0},
        {"MPICH Version:      4.10", 0},
        {"Intel(R) MPI Library 2021.17 for Linux* OS", TA_FAULT_INTEL}};

    for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++)
        ck_assert_uint_eq(ta_exposure_of_library(cases[i].version),
                          cases[i].faults);
}
END_TEST

TEST_CASE(protect, intels_algorithm_stays_if_it_is_right_for_every_size,
          libraries_are_known_by_their_versions,
          only_unsafe_values_are_replaced, the_list_of_components_counts)
