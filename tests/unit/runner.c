#include "tests/unit/runner.h"

#include <errno.h>
#include <stdlib.h>

#define HANG_SECONDS 300

static Suite *suite;

void add_tests(const char *name, const unit_test tests[])
{
    TCase *group = tcase_create(name);

    tcase_set_timeout(group, HANG_SECONDS);
    for (size_t i = 0; tests[i]; i++)
        tcase_add_test(group, tests[i]);
    if (!suite)
        suite = suite_create(program_invocation_short_name);
    suite_add_tcase(suite, group);
}

int main(void)
{
    SRunner *runner = srunner_create(suite);

    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
