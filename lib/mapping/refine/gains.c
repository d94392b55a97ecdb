#include "lib/mapping/refine/gains.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"

#define MAX_ENTRIES (1U << 21) /* 8 MiB */
#define BLOCK_BYTES (TA_GAINS_BLOCK * sizeof(float))

/* Each lane is multiplied and added on its own, and the build never fuses the
 * two, so the width of the processor's vectors changes no bit. */
#define DEFINE_SPREAD(name, lanes)                                             \
    static void name(const struct ta_gains *gains,                             \
                     const struct ta_graph *graph, uint32_t v)                 \
    {                                                                          \
        typedef float vector                                                   \
            __attribute__((vector_size((lanes) * sizeof(float))));             \
        const struct ta_gains own = *gains;                                    \
                                                                               \
        for (size_t e = graph->first[v]; e < graph->first[v + 1]; e++) {       \
            float *row = own.cost + graph->peer[e] * own.stride;               \
            float weight = graph->weight[e];                                   \
                                                                               \
            for (uint32_t b = 0; b < own.blocks; b++) {                        \
                vector *cost = (vector *)(row + own.block[b]);                 \
                const vector *step = (vector *)(own.step + own.block[b]);      \
                                                                               \
                _Pragma("GCC unroll 4") for (int i = 0;                        \
                                             i < TA_GAINS_BLOCK / (lanes);     \
                                             i++) cost[i] += weight * step[i]; \
            }                                                                  \
        }                                                                      \
    }

DEFINE_SPREAD(spread_plain, 4)
#ifdef __x86_64__
__attribute__((target("avx2"))) DEFINE_SPREAD(spread_avx2, 8)
#endif

    static size_t blocks_of(const struct ta_target *target)
{
    return ((size_t)target->nodes + TA_GAINS_BLOCK - 1) / TA_GAINS_BLOCK;
}

size_t ta_gains_blocks(const struct ta_graph *graph,
                       const struct ta_target *target)
{
    size_t entries = blocks_of(target) * TA_GAINS_BLOCK * graph->vertices;

    return target->table && entries <= MAX_ENTRIES ? blocks_of(target) : 0;
}

/* Returns whether any of the block's steps is other than 0. */
static bool set_block(float *restrict step, const uint8_t *restrict after,
                      const uint8_t *restrict before)
{
    for (int i = 0; i < TA_GAINS_BLOCK; i++)
        step[i] = (float)(after[i] - before[i]);
    return memcmp(after, before, TA_GAINS_BLOCK) != 0;
}

/* The two are rows of distances. */
static void set_steps(struct ta_gains *gains, uint32_t nodes,
                      const uint8_t *after, const uint8_t *before)
{
    uint32_t n = 0;

    gains->blocks = 0;
    for (; n + TA_GAINS_BLOCK <= nodes; n += TA_GAINS_BLOCK) {
        gains->block[gains->blocks] = n;
        gains->blocks += set_block(gains->step + n, after + n, before + n);
    }
    if (n < nodes)
        gains->block[gains->blocks++] = n;
    for (; n < nodes; n++)
        gains->step[n] = (float)(after[n] - before[n]);
}

int ta_gains_init(struct ta_gains *gains,
                  const struct ta_assignment *assignment, bool plain,
                  struct ta_error *err)
{
    const struct ta_graph *graph = assignment->graph;
    const struct ta_target *target = assignment->target;
    size_t bytes = (graph->vertices + 1) * blocks_of(target) * BLOCK_BYTES;
    uint8_t *nowhere = ta_alloc(target->nodes, 1, err);

    *gains = (struct ta_gains){
        .cost = aligned_alloc(BLOCK_BYTES, bytes),
        .stride = blocks_of(target) * TA_GAINS_BLOCK,
        .block = ta_alloc(blocks_of(target), sizeof(uint32_t), err),
        .spread = spread_plain};
    if (!gains->cost || !gains->block || !nowhere) {
        ta_gains_clear(gains);
        free(nowhere);
        return TA_FAIL(err, TA_ENOMEM, "no memory for a table of gains");
    }
#ifdef __x86_64__
    if (!plain && __builtin_cpu_supports("avx2"))
        gains->spread = spread_avx2;
#else
    (void)plain;
#endif
    memset(gains->cost, 0, bytes);
    gains->step = gains->cost + graph->vertices * gains->stride;
    for (uint32_t n = 0; n < target->nodes; n++) {
        set_steps(gains, target->nodes,
                  target->table + (size_t)n * target->nodes, nowhere);
        for (uint32_t v = assignment->head[n]; v != TA_NO_VERTEX;
             v = assignment->next[v])
            gains->spread(gains, graph, v);
    }
    free(nowhere);
    return 0;
}

void ta_gains_clear(struct ta_gains *gains)
{
    free(gains->cost);
    free(gains->block);
    *gains = (struct ta_gains){0};
}

size_t ta_gains_move(struct ta_gains *gains,
                     const struct ta_assignment *assignment, uint32_t v,
                     uint32_t to)
{
    const struct ta_graph *graph = assignment->graph;
    const uint8_t *table = assignment->target->table;
    size_t nodes = assignment->target->nodes;

    set_steps(gains, (uint32_t)nodes, table + to * nodes,
              table + assignment->node_of[v] * nodes);
    gains->spread(gains, graph, v);
    return gains->blocks * (graph->first[v + 1] - graph->first[v]) +
           2 * gains->stride / TA_GAINS_BLOCK;
}
