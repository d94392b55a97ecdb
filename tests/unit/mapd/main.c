#include "tests/unit/mapd/suites.h"

int main(void)
{
    Suite *suite = suite_create("mapd");

    add_cache_tests(suite);
    add_confine_tests(suite);
    add_server_tests(suite);
    add_settings_tests(suite);
    add_within_tests(suite);
    return run_suite(suite);
}
