/* program.h - the profile of a made-up program, as the recorder would give it,
 * and its problem. A failure fails the test. */
#ifndef TA_TESTS_UNIT_PROGRAM_H
#define TA_TESTS_UNIT_PROGRAM_H

#include "tests/unit/fixture.h"

#define PROGRAM_RANKS 64

/* n0 to n63 under eight switches: 10 GB/s at the nodes, and 20 above. */
#define FAST_TREE                                                              \
    "network: tree\nfanout: [8, 8]\nbandwidth: [20]\nnode_bandwidth: "         \
    "10\nnodes: n[0-63]\n"

struct program {
    struct ta_profile *profile;
    struct ta_machine *machine;
    struct ta_placement *block;
    struct ta_problem *problem;
    uint32_t node_of[PROGRAM_RANKS];
    struct ta_map_result result;
};

void program_init(struct program *program);
void program_clear(struct program *program);

/* What follows is added to a new phase. */
void program_phase(struct program *program);

/* In each line of `side` ranks, `stride` apart, neighbours exchange `count`
 * messages each way. The ends are neighbours unless the messages are relayed.
 */
struct ta_exchange *program_lines(struct program *program, uint32_t stride,
                                  uint32_t side, uint64_t bytes, uint64_t count,
                                  bool relayed);

/* Calls on each such line. */
void program_calls(struct program *program, uint32_t stride, uint32_t side,
                   enum ta_operation operation, uint64_t bytes, uint64_t count);

/* State the problem, in block order on the nodes, with rank 0 pinned. */
void program_place_on(struct program *program, const char *machine,
                      const char *nodes);
/* The same on FAST_TREE. */
void program_place(struct program *program, const char *nodes);

/* Both need the problem, and return the forecast of node_of. */
struct ta_forecast program_map(struct program *program, unsigned threads);
struct ta_forecast program_price(struct program *program);

bool program_is_block(const struct program *program);

#endif
