#include "tests/unit/evidence/cases.h"

int main(void)
{
    Suite *suite = suite_create("evidence");

    add_statistics_tests(suite);
    add_model_tests(suite);
    add_probe_tests(suite);
    add_replay_tests(suite);
    add_explain_tests(suite);
    return run_suite(suite);
}
