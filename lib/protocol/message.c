#include "lib/protocol/message.h"

#include <inttypes.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/limits.h"
#include "lib/binding/spread.h"
#include "lib/cost/saving.h"

static const struct ta_field request_fields[] = {
    {1, TA_FIELD_STRING, offsetof(struct ta_request, socket)},
    {2, TA_FIELD_LINE, offsetof(struct ta_request, daemon_user)},
    {3, TA_FIELD_DOUBLE, offsetof(struct ta_request, time_limit_s)},
    {4, TA_FIELD_U32, offsetof(struct ta_request, job)},
    {5, TA_FIELD_U32, offsetof(struct ta_request, step)},
    {6, TA_FIELD_U32, offsetof(struct ta_request, component)},
    {7, TA_FIELD_U32, offsetof(struct ta_request, array_job)},
    {8, TA_FIELD_LINE, offsetof(struct ta_request, partition)},
    {9, TA_FIELD_STRING, offsetof(struct ta_request, nodes)},
    {10, TA_FIELD_NUMBERS, offsetof(struct ta_request, counts)},
    {11, TA_FIELD_STRINGS, offsetof(struct ta_request, argv)},
    {12, TA_FIELD_STRING, offsetof(struct ta_request, profile)},
    {13, TA_FIELD_LINE, offsetof(struct ta_request, algorithm)},
    {14, TA_FIELD_LINE, offsetof(struct ta_request, objective)},
    {15, TA_FIELD_LINE, offsetof(struct ta_request, effort)},
    {16, TA_FIELD_BOOL, offsetof(struct ta_request, pin_first)},
    {17, TA_FIELD_LINE, offsetof(struct ta_request, pmi)},
    {18, TA_FIELD_U32, offsetof(struct ta_request, pmi_bytes)},
    {19, TA_FIELD_BOOL, offsetof(struct ta_request, advisory)},
    {20, TA_FIELD_BOOL, offsetof(struct ta_request, record_only)},
    {21, TA_FIELD_HASH, offsetof(struct ta_request, profile_hash)},
    {22, TA_FIELD_BOOL, offsetof(struct ta_request, whole_nodes)},
    {23, TA_FIELD_LINE, offsetof(struct ta_request, whole_nodes_why)},
    {24, TA_FIELD_LINE, offsetof(struct ta_request, array_task)},
    {25, TA_FIELD_U64, offsetof(struct ta_request, job_start_s)},
    {26, TA_FIELD_U64, offsetof(struct ta_request, job_end_s)},
    {27, TA_FIELD_BOOL, offsetof(struct ta_request, keep)},
    {28, TA_FIELD_LINE, offsetof(struct ta_request, excuse)},
    {29, TA_FIELD_BOOL, offsetof(struct ta_request, cray_only)},
    {30, TA_FIELD_STRING, offsetof(struct ta_request, folder)},
    {31, TA_FIELD_BOOL, offsetof(struct ta_request, coupled)},
    {40, TA_FIELD_BOOL, offsetof(struct ta_request, alone)},
    {41, TA_FIELD_STRING, offsetof(struct ta_request, machine)},
    {48, TA_FIELD_BOOL, offsetof(struct ta_request, learn)},
    {49, TA_FIELD_BOOL, offsetof(struct ta_request, trial)},
    {50, TA_FIELD_BOOL, offsetof(struct ta_request, single_ranks)},
    {80, TA_FIELD_BOOL, offsetof(struct ta_request, pmi_renumbers)},
};
static const struct ta_schema request_schema = {request_fields,
                                                TA_COUNT(request_fields)};

static const struct ta_field answer_fields[] = {
    {1, TA_FIELD_U32, offsetof(struct ta_answer, cause)},
    {2, TA_FIELD_LINE, offsetof(struct ta_answer, refusal)},
    {3, TA_FIELD_NUMBERS, offsetof(struct ta_answer, node_of)},
    {4, TA_FIELD_NUMBERS, offsetof(struct ta_answer, by_locality)},
    {5, TA_FIELD_DOUBLE, offsetof(struct ta_answer, before.hop_bytes)},
    {6, TA_FIELD_DOUBLE, offsetof(struct ta_answer, before.internode_bytes)},
    {7, TA_FIELD_DOUBLE, offsetof(struct ta_answer, before.max_congestion)},
    {8, TA_FIELD_DOUBLE,
     offsetof(struct ta_answer, before.max_fabric_congestion)},
    {9, TA_FIELD_DOUBLE, offsetof(struct ta_answer, after.hop_bytes)},
    {10, TA_FIELD_DOUBLE, offsetof(struct ta_answer, after.internode_bytes)},
    {11, TA_FIELD_DOUBLE, offsetof(struct ta_answer, after.max_congestion)},
    {12, TA_FIELD_DOUBLE,
     offsetof(struct ta_answer, after.max_fabric_congestion)},
    {13, TA_FIELD_BOOL, offsetof(struct ta_answer, cut_short)},
    {14, TA_FIELD_BOOL, offsetof(struct ta_answer, cached)},
    {15, TA_FIELD_BOOL, offsetof(struct ta_answer, advisory)},
    {16, TA_FIELD_LINES, offsetof(struct ta_answer, notes)},
    {17, TA_FIELD_LINE, offsetof(struct ta_answer, profile)},
    {18, TA_FIELD_LINE, offsetof(struct ta_answer, profile_why)},
    {19, TA_FIELD_HASH, offsetof(struct ta_answer, profile_hash)},
    {20, TA_FIELD_LINE, offsetof(struct ta_answer, algorithm)},
    {21, TA_FIELD_LINE, offsetof(struct ta_answer, objective)},
    {22, TA_FIELD_LINE, offsetof(struct ta_answer, effort)},
    {23, TA_FIELD_NUMBERS, offsetof(struct ta_answer, pins)},
    {24, TA_FIELD_LINE, offsetof(struct ta_answer, machine)},
    {25, TA_FIELD_LINE, offsetof(struct ta_answer, topology)},
    {26, TA_FIELD_LINE, offsetof(struct ta_answer, routing)},
    {27, TA_FIELD_BOOL, offsetof(struct ta_answer, fitted)},
    {28, TA_FIELD_LINE, offsetof(struct ta_answer, assume)},
    {29, TA_FIELD_U32, offsetof(struct ta_answer, step)},
    {30, TA_FIELD_DOUBLE, offsetof(struct ta_answer, before.forecast.seconds)},
    {31, TA_FIELD_BOOL, offsetof(struct ta_answer, after.forecast.priced)},
    {32, TA_FIELD_BOOL, offsetof(struct ta_answer, after.forecast.overloads)},
    {33, TA_FIELD_DOUBLE, offsetof(struct ta_answer, after.forecast.seconds)},
    {34, TA_FIELD_DOUBLE,
     offsetof(struct ta_answer, after.forecast.long_run_ratio)},
    {35, TA_FIELD_DOUBLE,
     offsetof(struct ta_answer, after.forecast.worst_ratio)},
    {36, TA_FIELD_NUMBERS, offsetof(struct ta_answer, loads)},
    {37, TA_FIELD_DOUBLE, offsetof(struct ta_answer, after.forecast.mpi_s)},
    {38, TA_FIELD_BOOL,
     offsetof(struct ta_answer, after.forecast.guesses_bandwidth)},
    {39, TA_FIELD_BOOL,
     offsetof(struct ta_answer, after.forecast.guesses_latency)},
    {40, TA_FIELD_BOOL,
     offsetof(struct ta_answer, after.forecast.guesses_pairs)},
    {41, TA_FIELD_DOUBLE,
     offsetof(struct ta_answer, before.forecast.exact_hop_bytes)},
    {42, TA_FIELD_DOUBLE,
     offsetof(struct ta_answer, before.forecast.exact_congestion)},
    {43, TA_FIELD_DOUBLE,
     offsetof(struct ta_answer, after.forecast.exact_hop_bytes)},
    {44, TA_FIELD_DOUBLE,
     offsetof(struct ta_answer, after.forecast.exact_congestion)},
    {45, TA_FIELD_U32, offsetof(struct ta_answer, after.forecast.passed_over)},
    {46, TA_FIELD_BOOL, offsetof(struct ta_answer, follows_nodes)},
    {47, TA_FIELD_DOUBLE, offsetof(struct ta_answer, after.forecast.run_s)},
    {64, TA_FIELD_STRING, offsetof(struct ta_answer, profile_path)},
    {65, TA_FIELD_LINE, offsetof(struct ta_answer, no_profile)},
    {66, TA_FIELD_LINE, offsetof(struct ta_answer, learning)},
    {67, TA_FIELD_STRING, offsetof(struct ta_answer, watch)},
    {70, TA_FIELD_U32, offsetof(struct ta_answer, gpus)},
    {71, TA_FIELD_U32, offsetof(struct ta_answer, before.split_groups)},
    {72, TA_FIELD_U32, offsetof(struct ta_answer, after.split_groups)},
    {73, TA_FIELD_U32, offsetof(struct ta_answer, follow)},
    {80, TA_FIELD_BOOL, offsetof(struct ta_answer, lasting)},
};
static const struct ta_schema answer_schema = {answer_fields,
                                               TA_COUNT(answer_fields)};

static const struct ta_field verdict_fields[] = {
    {1, TA_FIELD_BOOL, offsetof(struct ta_verdict, applied)},
    {2, TA_FIELD_LINE, offsetof(struct ta_verdict, line)},
    {3, TA_FIELD_LINE, offsetof(struct ta_verdict, reason)},
};
static const struct ta_schema verdict_schema = {verdict_fields,
                                                TA_COUNT(verdict_fields)};

const char *ta_cause_name(uint32_t cause)
{
    static const char *const names[TA_CAUSES] = {"none",   "request", "limit",
                                                 "busy",   "profile", "timeout",
                                                 "worker", "pmi",     "daemon"};

    return cause < TA_CAUSES ? names[cause] : "other";
}

void ta_request_encode(struct ta_buffer *out, const struct ta_request *request)
{
    ta_fields_encode(out, TA_FRAME_REQUEST, &request_schema, request);
}

void ta_answer_encode(struct ta_buffer *out, const struct ta_answer *answer)
{
    ta_fields_encode(out, TA_FRAME_ANSWER, &answer_schema, answer);
}

void ta_verdict_encode(struct ta_buffer *out, const struct ta_verdict *verdict)
{
    ta_fields_encode(out, TA_FRAME_VERDICT, &verdict_schema, verdict);
}

void ta_answer_encode_better(struct ta_buffer *out,
                             const struct ta_answer *answer)
{
    ta_fields_encode(out, TA_FRAME_BETTER, &answer_schema, answer);
}

uint64_t ta_request_ranks(const struct ta_request *request)
{
    uint64_t ranks = 0;

    for (uint32_t n = 0; n < request->counts.count; n++)
        ranks += request->counts.at[n];
    return ranks;
}

static int check_request(const struct ta_request *request, struct ta_error *err)
{
    uint32_t nodes = request->counts.count;
    uint64_t ranks = ta_request_ranks(request);

    if (nodes > TA_MAX_NODES)
        return TA_FAIL(err, TA_ELIMIT, "%u nodes; the limit is %d", nodes,
                       TA_MAX_NODES);
    if (ranks > TA_MAX_RANKS)
        return TA_FAIL(err, TA_ELIMIT, "%" PRIu64 " ranks; the limit is %d",
                       ranks, TA_MAX_RANKS);
    if (request->time_limit_s < 0)
        return TA_FAIL(err, TA_EINPUT, "the time limit is negative");
    if (request->record_only)
        return 0;
    if (nodes == 0)
        return TA_FAIL(err, TA_EINPUT, "the step has no nodes");
    for (uint32_t n = 0; n < nodes; n++)
        if (request->counts.at[n] == 0)
            return TA_FAIL(err, TA_EINPUT, "node %u has no ranks", n);
    return 0;
}

int ta_request_decode(const void *body, size_t size, struct ta_request *request,
                      struct ta_error *err)
{
    *request = (struct ta_request){0};
    if (ta_fields_decode(body, size, &request_schema, request,
                         &request->storage, err) ||
        check_request(request, err)) {
        ta_request_clear(request);
        return -1;
    }
    return 0;
}

int ta_answer_decode(const void *body, size_t size, struct ta_answer *answer,
                     struct ta_error *err)
{
    *answer = (struct ta_answer){0};
    return ta_fields_decode(body, size, &answer_schema, answer,
                            &answer->storage, err);
}

int ta_verdict_decode(const void *body, size_t size, struct ta_verdict *verdict,
                      struct ta_error *err)
{
    *verdict = (struct ta_verdict){0};
    return ta_fields_decode(body, size, &verdict_schema, verdict,
                            &verdict->storage, err);
}

void ta_request_clear(struct ta_request *request)
{
    free(request->storage);
    *request = (struct ta_request){0};
}

void ta_answer_clear(struct ta_answer *answer)
{
    free(answer->storage);
    *answer = (struct ta_answer){0};
}

void ta_verdict_clear(struct ta_verdict *verdict)
{
    free(verdict->storage);
    *verdict = (struct ta_verdict){0};
}

const char *ta_answer_whole_nodes_why(const struct ta_answer *answer,
                                      const struct ta_request *request)
{
    if (request->whole_nodes)
        return request->whole_nodes_why;
    if (answer->gpus && !request->single_ranks &&
        ta_request_ranks(request) > request->counts.count)
        return "this is a training job";
    return answer->follows_nodes ? TA_FOLLOWS_NODES : NULL;
}

static int check_counts(const struct ta_answer *answer,
                        const struct ta_numbers *counts, struct ta_error *err)
{
    uint32_t *taken = ta_alloc(counts->count, sizeof(*taken), err);
    int status = taken ? 0 : -1;

    for (uint32_t r = 0; !status && r < answer->node_of.count; r++) {
        uint32_t node = answer->node_of.at[r];

        if (node >= counts->count || ++taken[node] > counts->at[node])
            status = TA_FAIL(err, TA_EINPUT,
                             "the order changes a node's count of ranks");
    }
    free(taken);
    return status;
}

static int check_locality(const struct ta_answer *answer,
                          const struct ta_numbers *counts, struct ta_error *err)
{
    uint32_t ranks = answer->node_of.count;
    bool *seen = ta_alloc(ranks, sizeof(*seen), err);
    bool sound = answer->by_locality.count == ranks &&
                 (!answer->loads.count ||
                  answer->loads.count == (uint64_t)ranks * TA_LOADS_EACH);
    const uint32_t *next = answer->by_locality.at;

    if (!seen)
        return -1;
    for (uint32_t n = 0; sound && n < counts->count; n++) {
        for (uint32_t i = 0; sound && i < counts->at[n]; i++) {
            uint32_t rank = *next++;

            sound =
                rank < ranks && !seen[rank] && answer->node_of.at[rank] == n;
            if (sound)
                seen[rank] = true;
        }
    }
    free(seen);
    return sound ? 0
                 : TA_FAIL(err, TA_EINPUT,
                           "the order inside the nodes has the wrong ranks");
}

/* Given the right counts: does each node's block of ranks fill one node? */
static bool moves_whole_nodes(const struct ta_answer *answer,
                              const struct ta_numbers *counts)
{
    const uint32_t *block = answer->node_of.at;

    for (uint32_t n = 0; n < counts->count; block += counts->at[n++])
        for (uint32_t i = 0; i < counts->at[n]; i++)
            if (block[i] != block[0] || counts->at[block[i]] != counts->at[n])
                return false;
    return true;
}

int ta_answer_check(const struct ta_answer *answer,
                    const struct ta_request *request, struct ta_error *err)
{
    uint64_t ranks = ta_request_ranks(request);

    if (ranks == 0 || answer->node_of.count != ranks)
        return TA_FAIL(err, TA_EINPUT,
                       "the order has %u ranks, and the step %" PRIu64,
                       answer->node_of.count, ranks);
    if (check_counts(answer, &request->counts, err))
        return -1;
    if (request->pin_first && answer->node_of.at[0] != 0)
        return TA_FAIL(err, TA_EINPUT, "the order moves rank 0");
    if (request->whole_nodes && !moves_whole_nodes(answer, &request->counts))
        return TA_FAIL(err, TA_EINPUT, "the order splits a node's ranks");
    return answer->by_locality.count
               ? check_locality(answer, &request->counts, err)
               : 0;
}
