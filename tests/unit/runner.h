/* runner.h - the main function of every unit test program. */
#ifndef TA_TEST_RUNNER_H
#define TA_TEST_RUNNER_H

#include <check.h>

/* Add a case holding the NULL-terminated tests to suite. Its timeout is long:
 * it catches hangs and says nothing about speed. */
void add_tests(Suite *suite, const char *name, const TTest *const tests[]);

/* Run and free suite. Returns the program's exit status. */
int run_suite(Suite *suite);

#endif
