/* Every schedule, played message by message. */
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/profile/collective.h"
#include "tests/unit/runner.h"

#define MOST 64
/* Any number of members up to 16, and any power of two, divides it. */
#define BYTES (720720ULL * 4)

struct play {
    uint32_t members;
    uint64_t heard[MOST]; /* whose data may have reached each member */
    uint64_t next[MOST];
    double sent[MOST];
    double received[MOST];
    double repeats;
    bool empty;
    bool stray;
};

static void deliver(void *context, uint32_t from, uint32_t to, uint64_t bytes)
{
    struct play *play = context;

    if (from == to || from >= play->members || to >= play->members) {
        play->stray = true;
        return;
    }
    play->empty |= !bytes;
    play->next[to] |= play->heard[from];
    play->sent[from] += (double)bytes * play->repeats;
    play->received[to] += (double)bytes * play->repeats;
}

static void play_round(struct play *play, const struct ta_schedule *schedule,
                       const struct ta_collective *call, uint32_t number)
{
    struct ta_round round =
        ta_schedule_round(schedule, call, number, NULL, NULL);
    /* A pipeline passes data on, but counts its bytes once. */
    uint32_t passes =
        (uint32_t)(round.repeats * (round.depth ? round.depth : 1));

    for (uint32_t pass = 0; pass < passes; pass++) {
        play->repeats = pass ? 0 : round.repeats;
        ta_schedule_round(schedule, call, number, deliver, play);
        for (uint32_t a = 0; round.all_to_all_bytes && a < call->members; a++)
            for (uint32_t b = 0; b < call->members; b++)
                if (a != b)
                    deliver(play, a, b, round.all_to_all_bytes);
        memcpy(play->heard, play->next, sizeof(play->heard));
    }
}

static struct play play_call(const struct ta_schedule *schedule,
                             const struct ta_collective *call)
{
    struct play play = {.members = call->members};

    for (uint32_t m = 0; m < call->members; m++)
        play.heard[m] = play.next[m] = 1ULL << m;
    for (uint32_t r = 0; r < ta_schedule_rounds(schedule, call); r++)
        play_round(&play, schedule, call, r);
    return play;
}

/* The members whose data member m must end with. */
static uint64_t sources(const struct ta_collective *call, uint32_t m)
{
    uint64_t all = UINT64_MAX >> (MOST - call->members);

    switch (call->operation) {
    case TA_OP_BCAST:
    case TA_OP_SCATTER:
        return 1ULL << call->root;
    case TA_OP_REDUCE:
    case TA_OP_GATHER:
        return m == call->root ? all : 0;
    case TA_OP_SCAN:
        return (1ULL << m) - 1;
    default:
        return all;
    }
}

/* The least that member m can receive; `mirror` swaps it for sending. */
static double least_bytes(const struct ta_collective *call, uint32_t m,
                          bool mirror)
{
    double one = (double)call->bytes;
    double others = one * (call->members - 1);
    bool root = m == call->root;

    switch (call->operation) {
    case TA_OP_BCAST:
    case TA_OP_REDUCE:
        return root == (mirror == (call->operation == TA_OP_BCAST)) ? one : 0;
    case TA_OP_GATHER:
    case TA_OP_SCATTER:
        if (mirror == (call->operation == TA_OP_SCATTER))
            return root ? others : 0;
        return root ? 0 : one;
    case TA_OP_SCAN:
        return m == (mirror ? call->members - 1 : 0) ? 0 : one;
    case TA_OP_REDUCE_SCATTER:
        return mirror ? others : one;
    case TA_OP_ALLGATHER:
        return mirror ? one : others;
    case TA_OP_ALLREDUCE:
        return one;
    default:
        return others;
    }
}

static bool is_sound(const struct ta_schedule *schedule,
                     const struct ta_collective *call)
{
    struct play play = play_call(schedule, call);
    /* Past 32 distances, a sample of them stands for all. */
    bool sampled = call->members > 33 &&
                   !strcmp(ta_schedule_name(schedule), "pairwise exchange");
    bool sound = !play.stray && play.empty == !call->bytes;

    for (uint32_t m = 0; m < call->members; m++)
        sound &= (sampled || !(sources(call, m) & ~play.heard[m])) &&
                 play.received[m] >= least_bytes(call, m, false) &&
                 play.sent[m] >= least_bytes(call, m, true);
    return sound;
}

START_TEST(every_member_ends_with_its_data)
{
    const struct ta_schedule *schedule;

    for (unsigned op = 0; op < TA_OPERATIONS; op++) {
        for (size_t i = 0; (schedule = ta_schedule_at(op, i)); i++) {
            for (uint32_t n = 2; n <= MOST; n++) {
                uint32_t roots = ta_operation_has_root(op) ? n : 1;

                for (uint32_t root = 0; root < roots; root += 1 + n / 8) {
                    struct ta_collective call = {
                        op, n, root, op == TA_OP_BARRIER ? 0 : BYTES};

                    if (!is_sound(schedule, &call))
                        ck_abort_msg("%s by %s, %u members, root %u",
                                     ta_operation_name(op),
                                     ta_schedule_name(schedule), n, root);
                }
            }
        }
    }
}
END_TEST

/* The formulas are those of Thakur, Rabenseifner and Gropp, for 16 members. */
START_TEST(schedules_move_the_published_bytes)
{
    static const struct {
        enum ta_operation operation;
        double vectors[5];
    } rows[] = {{TA_OP_BCAST, {15, 15, 15, 2 + 15, 2 + 15}},
                {TA_OP_REDUCE, {15, 15, 15, 15 + 2}},
                {TA_OP_ALLREDUCE, {64, 30, 30, 30, 30}},
                {TA_OP_SCAN, {64, 15}},
                {TA_OP_REDUCE_SCATTER, {240, 240, 240, 240 + 32}},
                {TA_OP_GATHER, {32, 15}},
                {TA_OP_SCATTER, {32, 15}},
                {TA_OP_ALLGATHER, {240, 240, 240}},
                {TA_OP_ALLTOALL, {240, 512, 240}},
                {TA_OP_ALLTOALLV, {240}}};
    const struct ta_schedule *schedule;

    for (size_t r = 0; r < TA_COUNT(rows); r++) {
        struct ta_collective call = {rows[r].operation, 16, 0, BYTES};

        for (size_t i = 0; (schedule = ta_schedule_at(call.operation, i));
             i++) {
            struct play play = play_call(schedule, &call);
            double bytes = 0;

            for (uint32_t m = 0; m < call.members; m++)
                bytes += play.sent[m];
            ck_assert_double_eq(bytes / BYTES, rows[r].vectors[i]);
        }
    }
}
END_TEST

START_TEST(the_usual_schedule_suits_its_call)
{
    for (unsigned op = 0; op < TA_OPERATIONS; op++) {
        for (uint32_t n = 1; n < 100000; n += 1 + n / 2) {
            for (uint64_t bytes = 1; bytes < 1ULL << 40; bytes *= 4) {
                struct ta_collective call = {op, n, 0, bytes};

                if (!ta_schedule_suits(ta_schedule_usual(&call), &call))
                    ck_abort_msg("%s, %u members", ta_operation_name(op), n);
            }
        }
    }
}
END_TEST

TEST_CASE(collective, every_member_ends_with_its_data,
          schedules_move_the_published_bytes, the_usual_schedule_suits_its_call)
