#ifndef TA_TEST_PROTOCOL_SUITES_H
#define TA_TEST_PROTOCOL_SUITES_H

#include "tests/unit/runner.h"

void add_message_tests(Suite *suite);
void add_steps_tests(Suite *suite);

#endif
