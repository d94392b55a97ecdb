/* trial_input.h - the same standard input for every run of a trial.
 *
 * A file is rewound, and a terminal gives nothing. What a pipe brings is kept
 * and given again; it is read only as fast as a run takes it, since its end may
 * never come. */
#ifndef TA_TOOL_TRIAL_INPUT_H
#define TA_TOOL_TRIAL_INPUT_H

#include <poll.h>
#include <sys/types.h>

#include "lib/base/buffer.h"
#include "lib/base/error.h"

struct trial_input {
    enum {
        INPUT_NONE,
        INPUT_FILE,
        INPUT_PIPE
    } kind;
    off_t start;           /* of a file */
    struct ta_buffer kept; /* of a pipe */
    bool ended;
    size_t sent; /* to this run */
    int to_run;  /* or -1 */
};

/* Call it before anything is opened, as standard input may be closed. */
void trial_input_init(struct trial_input *input);
void trial_input_clear(struct trial_input *input);

/* A descriptor for the next run to read, which the caller closes; or -1. */
int trial_input_open(struct trial_input *input, struct ta_error *err);

/* While it runs: what to poll, and what to do when that is ready. SIGPIPE must
 * be blocked. */
struct pollfd trial_input_wait(struct trial_input *input);
int trial_input_feed(struct trial_input *input, struct ta_error *err);

#endif
