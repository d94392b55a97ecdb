#include "lib/profile/collective.h"

#include "lib/base/alloc.h"

#define KIB 1024ULL
#define ANY UINT64_MAX
#define MAX_STEPS 4
/* Pairwise exchange has a round for each distance; this many stand for them. */
#define MAX_DISTANCES 32
/* No library passes crumbs round a large ring, unless they add up to this. */
#define LEAST_RING_MESSAGE_BYTES 128
#define ALWAYS_RING_BYTES 65536

/* Who sends to whom, in the direction of a gather. A member's place is its
 * distance after the root. */
enum shape {
    END,
    TREE,   /* binomial: in round k, places whose lowest set bit is k */
    BINARY, /* a binary tree, pipelined */
    CHAIN,  /* each place to the one before it, pipelined */
    STAR,   /* straight to the root */
    FOLD,   /* the members past a power of two, to their stand-ins */
    CUBE,   /* recursive doubling among the others */
    CORNER, /* a binomial tree among the same, to the first of them */
    XOR,    /* recursive doubling, where the partner exists */
    SHIFT,  /* in round k, to the member 2^k on */
    RING,   /* to the next member, as often as there are others */
    PAIRS,  /* in round k, to the member k + 1 on */
    ALL,    /* to every member at once */
};

/* What a message holds, of a call of that size. */
enum portion {
    WHOLE,
    BLOCKS,      /* a block for each member that the sender speaks for */
    PIECES,      /* the same, of a vector that is cut up among the members */
    EVERY_BLOCK, /* of all members */
    HALVES,      /* half of what the round before sent */
    DOUBLES,     /* the same, on the way back */
    SHARES,      /* of a vector cut up among the corners, 2^round pieces */
    BRUCK,       /* the blocks whose distance has the round's bit */
};

struct step {
    enum shape shape;
    enum portion portion;
    bool reversed;
};

struct ta_schedule {
    enum ta_operation operation;
    const char *name;
    /* The sizes that it may be picked for: as wide as Open MPI's and MPICH's
     * own rules, and mostly far wider. Those of allgathers and reduce-scatters
     * are of all blocks. */
    uint64_t least_bytes;
    uint64_t most_bytes;
    struct step step[MAX_STEPS];
};

/* clang-format off */
#define UP(shape, portion) {shape, portion, false}
#define DOWN(shape, portion) {shape, portion, true}

/* ta_schedule_usual() knows the first rows of each operation by number. */
static const struct ta_schedule schedules[] = {
    {TA_OP_BARRIER, "dissemination", 0, ANY, {UP(SHIFT, WHOLE)}},
    {TA_OP_BARRIER, "recursive doubling", 0, ANY,
     {UP(FOLD, WHOLE), UP(CUBE, WHOLE), DOWN(FOLD, WHOLE)}},
    {TA_OP_BARRIER, "binomial tree", 0, ANY,
     {UP(TREE, WHOLE), DOWN(TREE, WHOLE)}},

    {TA_OP_BCAST, "binomial tree", 0, ANY, {DOWN(TREE, WHOLE)}},
    {TA_OP_BCAST, "binary tree", KIB, ANY, {DOWN(BINARY, WHOLE)}},
    {TA_OP_BCAST, "pipeline", 32 * KIB, ANY, {DOWN(CHAIN, WHOLE)}},
    {TA_OP_BCAST, "scatter and recursive doubling", 4 * KIB, ANY,
     {DOWN(TREE, PIECES), UP(FOLD, PIECES), UP(CUBE, PIECES),
      DOWN(FOLD, WHOLE)}},
    {TA_OP_BCAST, "scatter and ring", 8 * KIB, ANY,
     {DOWN(TREE, PIECES), UP(RING, PIECES)}},

    {TA_OP_REDUCE, "binomial tree", 0, ANY, {UP(TREE, WHOLE)}},
    {TA_OP_REDUCE, "binary tree", KIB, ANY, {UP(BINARY, WHOLE)}},
    {TA_OP_REDUCE, "pipeline", 32 * KIB, ANY, {UP(CHAIN, WHOLE)}},
    {TA_OP_REDUCE, "recursive halving and gather", KIB, ANY,
     {UP(FOLD, WHOLE), UP(CUBE, HALVES), UP(CORNER, SHARES)}},

    {TA_OP_ALLREDUCE, "recursive doubling", 0, ANY,
     {UP(FOLD, WHOLE), UP(CUBE, WHOLE), DOWN(FOLD, WHOLE)}},
    {TA_OP_ALLREDUCE, "recursive halving and doubling", KIB, ANY,
     {UP(FOLD, WHOLE), UP(CUBE, HALVES), DOWN(CUBE, DOUBLES),
      DOWN(FOLD, WHOLE)}},
    {TA_OP_ALLREDUCE, "binomial tree", 0, 128 * KIB,
     {UP(TREE, WHOLE), DOWN(TREE, WHOLE)}},
    {TA_OP_ALLREDUCE, "binary tree", KIB, ANY,
     {UP(BINARY, WHOLE), DOWN(BINARY, WHOLE)}},
    {TA_OP_ALLREDUCE, "ring", 8 * KIB, ANY,
     {UP(RING, PIECES), UP(RING, PIECES)}},

    {TA_OP_SCAN, "recursive doubling", 0, ANY, {UP(XOR, WHOLE)}},
    {TA_OP_SCAN, "chain", 0, ANY, {DOWN(CHAIN, WHOLE)}},

    {TA_OP_REDUCE_SCATTER, "recursive halving", 0, ANY,
     {UP(FOLD, EVERY_BLOCK), DOWN(CUBE, BLOCKS), DOWN(FOLD, WHOLE)}},
    {TA_OP_REDUCE_SCATTER, "direct", 64 * KIB, ANY, {UP(ALL, WHOLE)}},
    {TA_OP_REDUCE_SCATTER, "ring", 8 * KIB, ANY, {UP(RING, WHOLE)}},
    {TA_OP_REDUCE_SCATTER, "binomial tree", 0, ANY,
     {UP(TREE, EVERY_BLOCK), DOWN(TREE, BLOCKS)}},

    {TA_OP_GATHER, "binomial tree", 0, ANY, {UP(TREE, BLOCKS)}},
    {TA_OP_GATHER, "direct", 0, ANY, {UP(STAR, WHOLE)}},

    {TA_OP_SCATTER, "binomial tree", 0, ANY, {DOWN(TREE, BLOCKS)}},
    {TA_OP_SCATTER, "direct", 0, ANY, {DOWN(STAR, WHOLE)}},

    {TA_OP_ALLGATHER, "recursive doubling", 0, ANY,
     {UP(FOLD, WHOLE), UP(CUBE, BLOCKS), DOWN(FOLD, EVERY_BLOCK)}},
    {TA_OP_ALLGATHER, "Bruck", 0, ANY, {DOWN(SHIFT, BLOCKS)}},
    {TA_OP_ALLGATHER, "ring", 2 * KIB, ANY, {UP(RING, WHOLE)}},

    {TA_OP_ALLTOALL, "direct", 0, ANY, {UP(ALL, WHOLE)}},
    {TA_OP_ALLTOALL, "Bruck", 0, 2 * KIB, {UP(SHIFT, BRUCK)}},
    {TA_OP_ALLTOALL, "pairwise exchange", KIB, ANY, {UP(PAIRS, WHOLE)}},

    {TA_OP_ALLTOALLV, "direct", 0, ANY, {UP(ALL, WHOLE)}},
};
/* clang-format on */

const char *ta_operation_name(enum ta_operation operation)
{
    static const char *const names[TA_OPERATIONS] = {
        "Barrier",   "Bcast",          "Reduce",   "Allreduce",
        "Scan",      "Reduce_scatter", "Gather",   "Scatter",
        "Allgather", "Alltoall",       "Alltoallv"};

    return names[operation];
}

bool ta_operation_has_root(enum ta_operation operation)
{
    return operation == TA_OP_BCAST || operation == TA_OP_REDUCE ||
           operation == TA_OP_GATHER || operation == TA_OP_SCATTER;
}

bool ta_operation_has_blocks(enum ta_operation operation)
{
    return operation >= TA_OP_REDUCE_SCATTER;
}

const struct ta_schedule *ta_schedule_at(enum ta_operation operation,
                                         size_t index)
{
    for (size_t i = 0; i < TA_COUNT(schedules); i++)
        if (schedules[i].operation == operation && index-- == 0)
            return &schedules[i];
    return NULL;
}

const char *ta_schedule_name(const struct ta_schedule *schedule)
{
    return schedule->name;
}

/* The size that libraries choose by. */
static double deciding_bytes(const struct ta_collective *call)
{
    bool of_all = call->operation == TA_OP_ALLGATHER ||
                  call->operation == TA_OP_REDUCE_SCATTER;

    return (double)call->bytes * (of_all ? call->members : 1);
}

bool ta_schedule_suits(const struct ta_schedule *schedule,
                       const struct ta_collective *call)
{
    double bytes = deciding_bytes(call);

    for (size_t i = 0; i < MAX_STEPS; i++)
        if (schedule->step[i].shape == RING && bytes < ALWAYS_RING_BYTES &&
            bytes < (double)LEAST_RING_MESSAGE_BYTES * call->members)
            return false;
    return bytes >= (double)schedule->least_bytes &&
           bytes <= (double)schedule->most_bytes;
}

const struct ta_schedule *ta_schedule_usual(const struct ta_collective *call)
{
    double bytes = deciding_bytes(call);
    bool power_of_two = !(call->members & (call->members - 1));
    size_t row = 0;

    if (call->operation == TA_OP_ALLREDUCE)
        row = bytes >= 4 * KIB;
    else if (call->operation == TA_OP_REDUCE_SCATTER)
        row = bytes >= 512 * KIB;
    else if (call->operation == TA_OP_ALLGATHER)
        row = bytes >= 512 * KIB ? 2 : !power_of_two;
    else if (call->operation == TA_OP_ALLTOALL)
        row = bytes <= 256 && call->members >= 8;
    return ta_schedule_at(call->operation, row);
}

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static uint32_t floor_log2(uint32_t number)
{
    return 31 - (uint32_t)__builtin_clz(number);
}

/* There are two members or more. */
static uint32_t rounds_of(enum shape shape, uint32_t members)
{
    switch (shape) {
    case END:
        return 0;
    case TREE:
    case XOR:
    case SHIFT:
        return floor_log2(members - 1) + 1;
    case CUBE:
    case CORNER:
        return floor_log2(members);
    case FOLD:
        return (members & (members - 1)) != 0;
    case PAIRS:
        return smaller(members - 1, MAX_DISTANCES);
    default:
        return 1;
    }
}

uint32_t ta_schedule_rounds(const struct ta_schedule *schedule,
                            const struct ta_collective *call)
{
    uint32_t rounds = 0;

    if (call->members < 2 || (!call->bytes && call->operation != TA_OP_BARRIER))
        return 0;
    for (size_t i = 0; i < MAX_STEPS; i++)
        rounds += rounds_of(schedule->step[i].shape, call->members);
    return rounds;
}

/* A member's message in one round of a shape. It speaks for `covers` members,
 * and there is none if that is 0. */
struct hop {
    uint32_t to;
    uint32_t covers;
};

/* Recursive doubling needs a power of two of members, the cube's corners. So in
 * each of the first `pairs` pairs, the odd member stands in for the even one.
 */
static uint32_t pairs_of(uint32_t members)
{
    return members - (1U << floor_log2(members));
}

static uint32_t corner_of(uint32_t members, uint32_t member)
{
    uint32_t pairs = pairs_of(members);

    return member < 2 * pairs ? member / 2 : member - pairs;
}

static struct hop hop_in_cube(uint32_t members, uint32_t bit, uint32_t from)
{
    uint32_t pairs = pairs_of(members);
    uint32_t corner = corner_of(members, from);
    uint32_t partner = corner ^ bit;
    uint32_t first = corner & -bit;

    if (from < 2 * pairs && from % 2 == 0)
        return (struct hop){0};
    return (struct hop){partner + smaller(partner + 1, pairs),
                        bit + smaller(first + bit, pairs) -
                            smaller(first, pairs)};
}

/* The middle of the round's share of all distances. */
static uint32_t distance_of(uint32_t members, uint32_t round)
{
    return 1 + (uint32_t)((2ULL * round + 1) * (members - 1) / 2 /
                          rounds_of(PAIRS, members));
}

static struct hop hop_of(enum shape shape, uint32_t members, uint32_t round,
                         uint32_t from)
{
    uint32_t bit = 1U << round;

    switch (shape) {
    case TREE:
        return (struct hop){from - bit, (from & -from) == bit
                                            ? smaller(bit, members - from)
                                            : 0};
    case BINARY:
        return (struct hop){(from - 1) / 2, from > 0};
    case CHAIN:
        return (struct hop){from - 1, from > 0};
    case STAR:
        return (struct hop){0, from > 0};
    case FOLD:
        return (struct hop){from + 1, !hop_in_cube(members, 1, from).covers};
    case CUBE:
        return hop_in_cube(members, bit, from);
    case CORNER:
        return (corner_of(members, from) & (2 * bit - 1)) == bit
                   ? hop_in_cube(members, bit, from)
                   : (struct hop){0};
    case XOR:
        return (struct hop){from ^ bit, (from ^ bit) < members};
    case SHIFT:
        return (struct hop){from + bit, smaller(bit, members - bit)};
    case RING:
        return (struct hop){from + 1, 1};
    case PAIRS:
        return (struct hop){from + distance_of(members, round), 1};
    default:
        return (struct hop){0};
    }
}

/* Sizes come from files, so the product stops at the largest number. */
static uint64_t times(uint64_t bytes, uint64_t count)
{
    uint64_t product;

    return __builtin_mul_overflow(bytes, count, &product) ? UINT64_MAX
                                                          : product;
}

static uint64_t bytes_of(enum portion portion, const struct ta_collective *call,
                         uint32_t round, uint32_t covers)
{
    uint64_t bit = 1ULL << round;
    uint64_t rest = call->members % (2 * bit);
    uint64_t share = call->bytes > bit ? call->bytes / bit : 1;

    switch (portion) {
    case BLOCKS:
        return times(call->bytes, covers);
    case PIECES:
        return times((call->bytes - 1) / call->members + 1, covers);
    case EVERY_BLOCK:
        return times(call->bytes, call->members);
    case HALVES:
        return share - share / 2;
    case DOUBLES:
        return share > 1 ? share / 2 : 1;
    case SHARES:
        return times(((call->bytes - 1) >> floor_log2(call->members)) + 1, bit);
    case BRUCK:
        return times(call->bytes, call->members / (2 * bit) * bit +
                                      (rest > bit ? rest - bit : 0));
    default:
        return call->bytes;
    }
}

static struct ta_round describe(enum shape shape,
                                const struct ta_collective *call)
{
    struct ta_round round = {.repeats = 1};

    if (shape == RING)
        round = (struct ta_round){.repeats = call->members - 1, .depth = 1};
    else if (shape == PAIRS)
        round.repeats = (call->members - 1.0) / rounds_of(PAIRS, call->members);
    else if (shape == CHAIN)
        round.depth = call->members - 1;
    else if (shape == BINARY)
        round.depth = floor_log2(call->members);
    else if (shape == ALL)
        round.all_to_all_bytes = call->bytes;
    return round;
}

struct ta_round ta_schedule_round(const struct ta_schedule *schedule,
                                  const struct ta_collective *call,
                                  uint32_t round, ta_message_fn *send,
                                  void *context)
{
    const struct step *step = schedule->step;
    uint32_t members = call->members;

    while (round >= rounds_of(step->shape, members))
        round -= rounds_of(step++->shape, members);
    /* A tree or a cube is walked back from its last round. */
    if (step->reversed && (step->shape == TREE || step->shape == CUBE))
        round = rounds_of(step->shape, members) - 1 - round;
    uint32_t first = step->shape == TREE ? 1U << round : 0;
    /* A root that gathers from the corners must be a stand-in itself. */
    uint32_t origin = schedule->step[2].shape == CORNER && pairs_of(members)
                          ? call->root + members - 1
                          : call->root;

    for (uint32_t place = first; send && place < members;
         place += first ? 2 * first : 1) {
        struct hop hop = hop_of(step->shape, members, round, place);

        if (!hop.covers)
            continue;
        uint32_t from = (origin + place) % members;
        uint32_t to = (origin + hop.to) % members;

        send(context, step->reversed ? to : from, step->reversed ? from : to,
             bytes_of(step->portion, call, round, hop.covers));
    }
    return describe(step->shape, call);
}
