/* cases.h - the tests of each file, for main.c. */
#ifndef TA_TEST_EVIDENCE_CASES_H
#define TA_TEST_EVIDENCE_CASES_H

#include "tests/unit/runner.h"

void add_statistics_tests(Suite *suite);
void add_model_tests(Suite *suite);
void add_probe_tests(Suite *suite);
void add_replay_tests(Suite *suite);
void add_explain_tests(Suite *suite);

#endif
