/* script.h - the messages that stand in for a matrix when it is replayed. */
#ifndef TA_REPLAY_SCRIPT_H
#define TA_REPLAY_SCRIPT_H

#include <stddef.h>
#include <stdint.h>

#include "lib/graph/traffic.h"
#include "lib/profile/profile.h"

/* Longer messages are split. */
#define TA_SCRIPT_MAX_MESSAGE_BYTES 16777216
/* The size of messages where a profile has not counted them. */
#define TA_SCRIPT_UNCOUNTED_BYTES 1048576
/* A bound on what one rank has under way in a step, or in a call. */
#define TA_SCRIPT_STEP_BYTES 67108864
/* What a scale leaves below this is sent whole or not at all. */
#define TA_SCRIPT_SMALL_BYTES 1024
/* It keeps the product of two counts of steps within 64 bits. */
#define TA_SCRIPT_MAX_STEPS 2147483648.0

/* Messages of one size between one pair. */
struct ta_burst {
    uint32_t from;
    uint32_t to;
    uint32_t size;
    uint32_t count;
    uint32_t offset; /* decides which steps get the odd messages */
};

/* The ranks go through `steps` steps. In each they post their share of every
 * burst, and wait for all of it. Bursts ascend by sender, then receiver. */
struct ta_script {
    uint32_t ranks;
    uint64_t steps;
    size_t count;
    size_t capacity;
    struct ta_burst *bursts;
};

/* Each pair sends `scale` times its bytes, in `scale` times its messages. The
 * sizes follow the histogram, tilted to that pair's mean; with an empty one
 * they are all the mean. The script may be empty. */
int ta_script_write(const struct ta_traffic *traffic,
                    const double sizes[TA_SIZE_BINS], double scale,
                    struct ta_script *script, struct ta_error *err);

/* Fails if so many bursts are more than a replay may hold. */
int ta_script_check_count(size_t bursts, struct ta_error *err);

/* What the script really sends. */
struct ta_traffic *ta_script_traffic(const struct ta_script *script,
                                     struct ta_error *err);

/* How many of the burst's messages go in this step. They are spread evenly. */
uint64_t ta_burst_share(const struct ta_burst *burst, uint64_t step,
                        uint64_t steps);

/* Accepts one that is all zeros. */
void ta_script_clear(struct ta_script *script);

#endif
