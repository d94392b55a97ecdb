#include "tests/unit/mapper/cases.h"

int main(void)
{
    Suite *suite = suite_create("mapper");

    add_auto_tests(suite);
    add_model_tests(suite);
    add_part_tests(suite);
    return run_suite(suite);
}
