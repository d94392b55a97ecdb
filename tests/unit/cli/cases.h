/* cases.h - the tests of what programs share: options, JSON and units. */
#ifndef TA_TEST_CLI_CASES_H
#define TA_TEST_CLI_CASES_H

#include "tests/unit/runner.h"

void add_options_tests(Suite *suite);
void add_json_tests(Suite *suite);
void add_units_tests(Suite *suite);

#endif
