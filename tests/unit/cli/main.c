#include "tests/unit/cli/cases.h"

int main(void)
{
    Suite *suite = suite_create("cli");

    add_options_tests(suite);
    add_json_tests(suite);
    add_units_tests(suite);
    return run_suite(suite);
}
