/* cases.h - the test cases of the papers' methods and metrics. */
#ifndef TA_TEST_PAPERS_CASES_H
#define TA_TEST_PAPERS_CASES_H

#include "tests/unit/runner.h"

void add_blocking_tests(Suite *suite);
void add_contract_tests(Suite *suite);
void add_greedy_tests(Suite *suite);
void add_io_tests(Suite *suite);
void add_metrics_tests(Suite *suite);
void add_ordering_tests(Suite *suite);

#endif
