#ifndef TA_TEST_MAPD_SUITES_H
#define TA_TEST_MAPD_SUITES_H

#include "tests/unit/runner.h"

void add_cache_tests(Suite *suite);
void add_confine_tests(Suite *suite);
void add_server_tests(Suite *suite);
void add_settings_tests(Suite *suite);
void add_within_tests(Suite *suite);

#endif
