#include "tests/unit/papers/cases.h"

int main(void)
{
    Suite *suite = suite_create("papers");

    add_blocking_tests(suite);
    add_contract_tests(suite);
    add_greedy_tests(suite);
    add_io_tests(suite);
    add_metrics_tests(suite);
    add_ordering_tests(suite);
    return run_suite(suite);
}
