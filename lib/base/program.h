/* program.h - run another program, and keep what it prints. */
#ifndef TA_BASE_PROGRAM_H
#define TA_BASE_PROGRAM_H

#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/base/error.h"

/* Start from all zeros. */
struct ta_program_result {
    struct ta_buffer output;
    struct ta_buffer errors;
    int status; /* as from waitpid(): 0 is success */
    /* May be set before. Once this finds the output complete, the program has
     * as long again to end, and two seconds more. If it must be ended, that is
     * no failure. */
    bool (*is_complete)(const struct ta_buffer *output, void *context);
    void *context;
};

/* Run argv, found on PATH, with no input. environment may be NULL for the
 * caller's. A program that fails is no error here, and both buffers then hold
 * strings. One that passes deadline_s (see clock.h), or prints more than
 * max_bytes, is ended. Clear the result whatever this returns. */
int ta_program_run(const char *const *argv, char *const *environment,
                   double deadline_s, uint64_t max_bytes,
                   struct ta_program_result *result, struct ta_error *err);

void ta_program_clear(struct ta_program_result *result);

#endif
