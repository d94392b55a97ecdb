#include "tests/unit/base/cases.h"

int main(void)
{
    Suite *suite = suite_create("base");

    add_container_tests(suite);
    add_file_tests(suite);
    add_gzip_tests(suite);
    add_text_tests(suite);
    return run_suite(suite);
}
