#include "tests/unit/runner.h"

#include <stdlib.h>

#define HANG_SECONDS 300

void add_tests(Suite *suite, const char *name, const TTest *const tests[])
{
    TCase *group = tcase_create(name);

    tcase_set_timeout(group, HANG_SECONDS);
    for (size_t i = 0; tests[i]; i++)
        tcase_add_test(group, tests[i]);
    suite_add_tcase(suite, group);
}

int run_suite(Suite *suite)
{
    SRunner *runner = srunner_create(suite);

    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
