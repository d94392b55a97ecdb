/* helpers.h - what the tests of machines share. */
#ifndef TA_TESTS_UNIT_MACHINE_HELPERS_H
#define TA_TESTS_UNIT_MACHINE_HELPERS_H

#include "lib/machine/machine.h"
#include "tests/unit/runner.h"

/* The machine that a text describes. It must load, and keep the laws. */
struct ta_machine *machine_of(const char *text,
                              const struct ta_machine_options *options);

/* The text of one of the fuzzer's seeds. */
struct ta_buffer read_sample(const char *file);

/* Check triples such as "n1 n2 4", parted by commas; "-" is for no path. */
void assert_hops(const struct ta_machine *machine, const char *triples);

#endif
