/* rounds.h - measurements that pairs of processes make at the same time. */
#ifndef TA_PROBE_ROUNDS_H
#define TA_PROBE_ROUNDS_H

#include <stdbool.h>
#include <stdint.h>

#include "tools/common/measuring.h"
#include "tools/mpi/world.h"

enum round_kind {
    ROUND_NONE,      /* the end */
    ROUND_PING_PONG, /* of a pair, the lower process has the result */
    ROUND_SATURATE,  /* both send at once, and both have a result */
};

#define ROUND_IDLE UINT32_MAX

struct result {
    double bandwidth; /* bytes a second */
    double latency_s; /* from a ping-pong */
};

struct rounds {
    const struct probe_args *args;
    struct world_batch *batch;
    char *buffer;
    /* Process 0's: it fills the first before a round and reads the second. */
    uint32_t *partner_of;
    struct result *result_of;
};

void rounds_init(struct rounds *rounds, const struct probe_args *args);
void rounds_clear(struct rounds *rounds);

/* Every process calls this; the kind is process 0's, and is returned. It makes
 * all processes idle again afterwards. */
enum round_kind rounds_run(struct rounds *rounds, enum round_kind kind);

#endif
