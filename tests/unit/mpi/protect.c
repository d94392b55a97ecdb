/* The settings beside a user's own. tests/system/collectives.bats shows what
 * they do to Open MPI. */
#include "lib/mpi/protect.h"

#include <stdlib.h>

#include "tests/unit/runner.h"

#define GATHER "coll_han_gather_dynamic_global_communicator_module"
#define SCATTER "coll_han_scatter_dynamic_global_communicator_module"
#define USE_RULES "coll_han_use_dynamic_file_rules"

static void protect(void)
{
    ck_assert(!ta_protect_apply(NULL, NULL));
    ck_assert(ta_protect_present(NULL));
}

START_TEST(only_unsafe_values_are_replaced)
{
    clearenv();
    ck_assert(!ta_protect_present(NULL));
    setenv("OMPI_MCA_" GATHER, "1", 1);
    setenv("OMPI_MCA_" SCATTER, "6", 1);
    protect();
    ck_assert_pstr_eq(getenv("OMPI_MCA_" GATHER), "1");
    ck_assert_pstr_eq(getenv("OMPI_MCA_" SCATTER), "3");

    setenv("OMPI_MCA_" USE_RULES, "true", 1);
    ck_assert(!ta_protect_present(NULL));
    protect();
    ck_assert_pstr_eq(getenv("OMPI_MCA_" USE_RULES), "0");

    setenv("OMPI_MCA_coll_han_bcast_segsize", "65536", 1);
    ck_assert(!ta_protect_present(NULL));
    protect();

    setenv("OMPI_MCA_ompi_" SCATTER, "6", 1);
    ck_assert(!ta_protect_present(NULL));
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
        ck_assert(ta_protect_present(NULL) == cases[i].without_han);
        protect();
        ck_assert_pstr_eq(getenv("OMPI_MCA_" GATHER), cases[i].stand_in);
        ck_assert_pstr_eq(getenv("OMPI_MCA_coll"), cases[i].list);
    }
}
END_TEST

TEST_CASE(protect, only_unsafe_values_are_replaced,
          the_list_of_components_counts)
