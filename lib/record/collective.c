#include "lib/record/collective.h"

#include <stdbool.h>

/* Where the libraries change from few messages to few bytes. */
#define LONG_ALLREDUCE_BYTES 4096
#define LONG_GATHERED_BYTES 524288
#define LONG_ALLTOALL_BYTES 257
#define MIN_BRUCK_MEMBERS 8

uint64_t ta_blocks_bytes(const struct ta_blocks *blocks, uint32_t member)
{
    int64_t count = 1;

    if (blocks->counts && blocks->count_bytes == sizeof(int32_t))
        count = ((const int32_t *)blocks->counts)[member];
    else if (blocks->counts)
        count = ((const int64_t *)blocks->counts)[member];
    return count > 0 ? (uint64_t)count * blocks->unit_bytes : 0;
}

/* Of `count` blocks from `first` on, going round at `members`. */
static uint64_t range_bytes(const struct ta_blocks *blocks, uint32_t first,
                            uint32_t count, uint32_t members)
{
    uint64_t bytes = 0;

    if (!blocks->counts)
        return count * blocks->unit_bytes;
    for (uint32_t i = 0; i < count; i++)
        bytes += ta_blocks_bytes(blocks, (first + i) % members);
    return bytes;
}

uint64_t ta_blocks_total(const struct ta_blocks *blocks, uint32_t members)
{
    return range_bytes(blocks, 0, members, members);
}

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static bool is_power_of_two(uint32_t size)
{
    return !(size & (size - 1));
}

static void send_one(const struct ta_member *self, uint32_t to, uint64_t bytes)
{
    if (bytes)
        self->send(self->context, to % self->size, bytes, 1);
}

/* Dissemination. */
void ta_collective_barrier(const struct ta_member *self)
{
    for (uint32_t step = 1; step < self->size; step *= 2)
        self->send(self->context, (self->rank + step) % self->size, 0, 1);
}

/* In the binomial tree, a member's place is its distance after the root, and
 * its parent is that without the lowest set bit. A link carries fixed_bytes,
 * and block_bytes for each member below it. */
static void send_down(const struct ta_member *self, uint32_t root,
                      uint64_t fixed_bytes, uint64_t block_bytes)
{
    uint32_t place = (self->rank + self->size - root) % self->size;

    for (uint32_t step = 1; !(place & step) && place + step < self->size;
         step *= 2)
        send_one(self, self->rank + step,
                 fixed_bytes +
                     block_bytes * smaller(step, self->size - place - step));
}

static void send_up(const struct ta_member *self, uint32_t root,
                    uint64_t fixed_bytes, uint64_t block_bytes)
{
    uint32_t place = (self->rank + self->size - root) % self->size;
    uint32_t step = place & -place;

    if (place)
        send_one(self, self->rank + self->size - step,
                 fixed_bytes + block_bytes * smaller(step, self->size - place));
}

void ta_collective_bcast(const struct ta_member *self, uint32_t root,
                         uint64_t bytes)
{
    send_down(self, root, bytes, 0);
}

void ta_collective_scatter(const struct ta_member *self, uint32_t root,
                           uint64_t bytes)
{
    send_down(self, root, 0, bytes);
}

void ta_collective_reduce(const struct ta_member *self, uint32_t root,
                          uint64_t bytes)
{
    send_up(self, root, bytes, 0);
}

void ta_collective_gather(const struct ta_member *self, uint32_t root,
                          uint64_t bytes)
{
    send_up(self, root, 0, bytes);
}

/* Recursive doubling and halving need a power of two of members. So in each
 * of the first `pairs` pairs, the odd member stands in for the even one. */
struct cube {
    uint32_t size;
    uint32_t pairs;
    uint32_t corner; /* the caller's, or its stand-in's */
    bool paired;
    bool sits_out;
};

static struct cube cube_of(const struct ta_member *self)
{
    struct cube cube = {.size = 1U << (31 - __builtin_clz(self->size))};

    cube.pairs = self->size - cube.size;
    cube.paired = self->rank < 2 * cube.pairs;
    cube.sits_out = cube.paired && self->rank % 2 == 0;
    cube.corner = cube.paired ? self->rank / 2 : self->rank - cube.pairs;
    return cube;
}

/* The first member that a corner stands for, and the one that acts. */
static uint32_t first_at(const struct cube *cube, uint32_t corner)
{
    return corner + smaller(corner, cube->pairs);
}

static uint32_t actor_at(const struct cube *cube, uint32_t corner)
{
    return first_at(cube, corner + 1) - 1;
}

void ta_collective_allreduce(const struct ta_member *self, uint64_t bytes)
{
    struct cube cube = cube_of(self);

    if (cube.paired)
        send_one(self, self->rank ^ 1, bytes);
    for (uint32_t step = 1; !cube.sits_out && step < cube.size; step *= 2) {
        uint32_t partner = actor_at(&cube, cube.corner ^ step);

        /* A long vector is halved on the way out and doubled back. */
        if (bytes < LONG_ALLREDUCE_BYTES)
            send_one(self, partner, bytes);
        else
            self->send(self->context, partner, bytes / step, 2);
    }
}

void ta_collective_scan(const struct ta_member *self, uint64_t bytes)
{
    for (uint32_t step = 1; step < self->size; step *= 2)
        if ((self->rank ^ step) < self->size)
            send_one(self, self->rank ^ step, bytes);
}

void ta_collective_direct(const struct ta_member *self,
                          const struct ta_blocks *blocks)
{
    for (uint32_t to = 0; to < self->size; to++)
        if (to != self->rank)
            send_one(self, to, ta_blocks_bytes(blocks, to));
}

void ta_collective_alltoall(const struct ta_member *self, uint64_t bytes)
{
    if (bytes >= LONG_ALLTOALL_BYTES || self->size < MIN_BRUCK_MEMBERS) {
        ta_collective_direct(self, &(struct ta_blocks){.unit_bytes = bytes});
        return;
    }
    /* Bruck: a step forwards the blocks whose distance has that bit. */
    for (uint32_t step = 1; step < self->size; step *= 2) {
        uint32_t rest = self->size % (2 * step);
        uint32_t blocks =
            self->size / (2 * step) * step + (rest > step ? rest - step : 0);

        send_one(self, self->rank + step, blocks * bytes);
    }
}

void ta_collective_allgather(const struct ta_member *self,
                             const struct ta_blocks *blocks)
{
    uint32_t size = self->size;
    uint64_t total = ta_blocks_total(blocks, size);

    if (total >= LONG_GATHERED_BYTES && size > 1) {
        uint32_t next = (self->rank + 1) % size;

        /* A ring. */
        self->send(self->context, next, total - ta_blocks_bytes(blocks, next),
                   size - 1);
        return;
    }
    for (uint32_t step = 1; step < size; step *= 2) {
        /* Recursive doubling where it fits, and Bruck's algorithm elsewhere. */
        if (is_power_of_two(size))
            send_one(self, self->rank ^ step,
                     range_bytes(blocks, self->rank & -step, step, size));
        else
            send_one(self, self->rank + size - step,
                     range_bytes(blocks, self->rank, smaller(step, size - step),
                                 size));
    }
}

void ta_collective_reduce_scatter(const struct ta_member *self,
                                  const struct ta_blocks *blocks)
{
    uint64_t total = ta_blocks_total(blocks, self->size);
    struct cube cube = cube_of(self);

    if (total >= LONG_GATHERED_BYTES) {
        ta_collective_direct(self, blocks);
        return;
    }
    if (cube.paired)
        send_one(self, self->rank ^ 1,
                 cube.sits_out ? total
                               : ta_blocks_bytes(blocks, self->rank - 1));
    /* Recursive halving: send what the partner's half will end up with. */
    for (uint32_t step = cube.size / 2; !cube.sits_out && step; step /= 2) {
        uint32_t half = (cube.corner ^ step) & -step;
        uint32_t first = first_at(&cube, half);

        send_one(self, actor_at(&cube, cube.corner ^ step),
                 range_bytes(blocks, first,
                             first_at(&cube, half + step) - first, self->size));
    }
}
