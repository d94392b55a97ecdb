#include "tests/unit/protocol/suites.h"

int main(void)
{
    Suite *suite = suite_create("protocol");

    add_message_tests(suite);
    add_steps_tests(suite);
    return run_suite(suite);
}
