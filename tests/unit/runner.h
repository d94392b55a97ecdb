/* runner.h - the main function of every unit test program. */
#ifndef TA_TEST_RUNNER_H
#define TA_TEST_RUNNER_H

#include <check.h>

#if CHECK_MAJOR_VERSION == 0 && CHECK_MINOR_VERSION < 13
typedef TFun unit_test;
#else
typedef const TTest *unit_test;
#endif

/* Add a case that holds the NULL-terminated tests, before main() starts. Its
 * timeout is long: it catches hangs and says nothing about speed. */
void add_tests(const char *name, const unit_test tests[]);

/* At the end of a file: TEST_CASE(name, first_test, second_test). Cases named
 * threads also run under TSan. */
#define TEST_CASE(name, ...)                                                   \
    __attribute__((constructor)) static void add_case_##name(void)             \
    {                                                                          \
        add_tests(#name, (const unit_test[]){__VA_ARGS__, NULL});              \
    }

#endif
