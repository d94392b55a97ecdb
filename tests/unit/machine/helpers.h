/* helpers.h - the test cases of machines, hostlists and YAML. */
#ifndef TA_TESTS_UNIT_MACHINE_HELPERS_H
#define TA_TESTS_UNIT_MACHINE_HELPERS_H

#include "lib/machine/machine.h"
#include "tests/unit/runner.h"

void add_format_tests(Suite *suite);
void add_list_tests(Suite *suite);
void add_network_tests(Suite *suite);
void add_rca_tests(Suite *suite);

/* The machine that a text describes. It must load, and keep the laws. */
struct ta_machine *machine_of(const char *text,
                              const struct ta_machine_options *options);

/* Check triples such as "n1 n2 4", parted by commas; "-" is for no path. */
void assert_hops(const struct ta_machine *machine, const char *triples);

#endif
