/* fuzz.h - what each fuzz target defines. `./dev fuzz` runs them. */
#ifndef TA_TEST_FUZZ_H
#define TA_TEST_FUZZ_H

#include <stddef.h>
#include <stdint.h>

/* Feed one input to the parser, abort() on a wrong answer, and return 0. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
