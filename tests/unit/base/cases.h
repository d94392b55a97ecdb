/* cases.h - the test cases of lib/base. */
#ifndef TA_TEST_BASE_CASES_H
#define TA_TEST_BASE_CASES_H

#include "tests/unit/runner.h"

void add_container_tests(Suite *suite);
void add_file_tests(Suite *suite);
void add_gzip_tests(Suite *suite);
void add_text_tests(Suite *suite);

#endif
