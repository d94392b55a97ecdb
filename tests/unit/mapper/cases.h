/* cases.h - the test cases of the cost model and of auto. */
#ifndef TA_TEST_MAPPER_CASES_H
#define TA_TEST_MAPPER_CASES_H

#include "tests/unit/runner.h"

void add_auto_tests(Suite *suite);
void add_model_tests(Suite *suite);
void add_part_tests(Suite *suite);

#endif
