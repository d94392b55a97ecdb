/* The phases, calls and loads in topoaware profile show */
#include <inttypes.h>
#include <stdio.h>

#include "lib/text/units.h"
#include "tools/topoaware/profile_commands.h"

struct phase_totals {
    uint64_t turns;
    double bytes; /* of exact messages */
    double calls;
    double compute_s; /* of the busiest rank */
};

struct operation_totals {
    double calls;
    uint64_t most_bytes;
    uint32_t most_members;
};

struct spread {
    uint64_t least;
    double mean;
    uint64_t most;
};

static const struct {
    const char *key;
    const char *label;
} resources[TA_RESOURCES] = {{"memory_bytes", "peak memory"},
                             {"compute_ns", "compute"},
                             {"file_bytes", "file bytes"}};

static struct spread spread_of(const uint64_t *values, uint32_t ranks)
{
    struct spread spread = {values[0], 0, 0};

    for (uint32_t r = 0; r < ranks; r++) {
        spread.least = values[r] < spread.least ? values[r] : spread.least;
        spread.most = values[r] > spread.most ? values[r] : spread.most;
        spread.mean += (double)values[r];
    }
    spread.mean /= ranks;
    return spread;
}

static struct phase_totals add_phase(const struct ta_profile *profile,
                                     uint32_t phase)
{
    const struct ta_phases *phases = &profile->phases;
    const uint64_t *compute_ns = phases->phase[phase].compute_ns;
    struct phase_totals sum = {0};

    for (uint32_t i = 0; i < phases->exchange_count; i++) {
        const struct ta_exchange *exchange = &phases->exchange[i];

        if (exchange->phase != phase)
            continue;
        sum.turns += !sum.turns || exchange->turn != exchange[-1].turn;
        for (size_t e = 0; e < exchange->traffic->first[profile->ranks]; e++)
            sum.bytes += (double)exchange->traffic->bytes[e];
    }
    for (uint32_t i = 0; i < phases->calls_count; i++)
        if (phases->calls[i].phase == phase)
            sum.calls += (double)phases->calls[i].count;
    if (compute_ns)
        sum.compute_s =
            (double)spread_of(compute_ns, profile->ranks).most / 1e9;
    return sum;
}

static struct operation_totals add_operation(const struct ta_phases *phases,
                                             enum ta_operation operation)
{
    struct operation_totals sum = {0};

    for (uint32_t i = 0; i < phases->calls_count; i++) {
        struct ta_collective call = ta_calls_one(phases, &phases->calls[i]);

        if (call.operation != operation)
            continue;
        sum.calls += (double)phases->calls[i].count;
        if (call.bytes > sum.most_bytes)
            sum.most_bytes = call.bytes;
        if (call.members > sum.most_members)
            sum.most_members = call.members;
    }
    return sum;
}

static uint32_t count_following(const struct ta_phases *phases)
{
    uint32_t count = 0;

    for (uint32_t c = 0; c < phases->communicator_count; c++)
        count += phases->communicator[c].membership == TA_MEMBERS_FOLLOW_NODES;
    return count;
}

/* Returns how many roles there are. */
static unsigned count_roles(const struct ta_profile *profile,
                            uint32_t ranks[TA_MAX_ROLES])
{
    const uint8_t *role = profile->loads.role;
    unsigned roles = 0;

    for (uint32_t r = 0; role && r < profile->ranks; r++) {
        ranks[role[r]]++;
        roles = role[r] < roles ? roles : role[r] + 1U;
    }
    return roles;
}

static void put_loads(struct ta_json *json, const struct ta_profile *profile)
{
    uint32_t ranks[TA_MAX_ROLES] = {0};
    unsigned roles = count_roles(profile, ranks);

    ta_json_open_object(json, "loads");
    for (unsigned k = 0; k < TA_RESOURCES; k++) {
        if (!profile->loads.use[k])
            continue;
        struct spread spread = spread_of(profile->loads.use[k], profile->ranks);

        ta_json_open_object(json, resources[k].key);
        ta_json_put_u64(json, "least", spread.least);
        ta_json_put_double(json, "mean", spread.mean);
        ta_json_put_u64(json, "most", spread.most);
        ta_json_close(json);
    }
    ta_json_close(json);
    ta_json_open_array(json, "roles");
    for (unsigned i = 0; i < roles; i++)
        ta_json_put_u64(json, NULL, ranks[i]);
    ta_json_close(json);
}

void profile_put_phases(struct ta_json *json, const struct ta_profile *profile)
{
    const struct ta_phases *phases = &profile->phases;

    ta_json_open_array(json, "phases");
    for (uint32_t i = 0; i < phases->count; i++) {
        struct phase_totals sum = add_phase(profile, i);

        ta_json_open_object(json, NULL);
        ta_json_put_u64(json, "repeats", phases->phase[i].repeats);
        ta_json_put_double(json, "start_up",
                           (double)phases->phase[i].start_up / TA_WHOLE_PHASE);
        ta_json_put_double(json, "ending",
                           (double)phases->phase[i].ending / TA_WHOLE_PHASE);
        ta_json_put_u64(json, "turns", sum.turns);
        ta_json_put_double(json, "exact_bytes", sum.bytes);
        ta_json_put_double(json, "calls", sum.calls);
        ta_json_put_double(json, "compute_seconds", sum.compute_s);
        ta_json_close(json);
    }
    ta_json_close(json);
    ta_json_put_u64(json, "communicators", phases->communicator_count);
    ta_json_put_u64(json, "node_communicators", count_following(phases));
    ta_json_put_bool(json, "follows_nodes", phases->follows_nodes);
    ta_json_open_object(json, "calls");
    for (unsigned op = 0; op < TA_OPERATIONS; op++) {
        struct operation_totals sum = add_operation(phases, op);

        if (sum.calls == 0)
            continue;
        ta_json_open_object(json, ta_operation_name(op));
        ta_json_put_double(json, "count", sum.calls);
        ta_json_put_u64(json, "most_bytes", sum.most_bytes);
        ta_json_put_u64(json, "most_members", sum.most_members);
        ta_json_close(json);
    }
    ta_json_close(json);
    put_loads(json, profile);
}

static struct ta_quantity amount_of(unsigned resource, double value)
{
    return resource == TA_RESOURCE_COMPUTE ? ta_units_seconds(value / 1e9)
                                           : ta_units_bytes(value);
}

static void print_loads(const struct ta_profile *profile)
{
    uint32_t ranks[TA_MAX_ROLES] = {0};
    unsigned roles = count_roles(profile, ranks);

    for (unsigned k = 0; k < TA_RESOURCES; k++) {
        if (!profile->loads.use[k])
            continue;
        struct spread spread = spread_of(profile->loads.use[k], profile->ranks);

        if (spread.most)
            printf("%-16s%s to %s a rank\n", resources[k].label,
                   amount_of(k, (double)spread.least).text,
                   amount_of(k, (double)spread.most).text);
    }
    for (unsigned i = 0; roles > 1 && i < roles; i++)
        printf("%-*s%u%s", i ? 0 : 16, i ? ", " : "roles", ranks[i],
               i + 1 == roles ? " ranks\n" : "");
}

void profile_print_phases(const struct ta_profile *profile)
{
    const struct ta_phases *phases = &profile->phases;

    for (uint32_t i = 0; !profile->pattern && i < phases->count; i++) {
        struct phase_totals sum = add_phase(profile, i);
        const char *when = ta_phase_outside_loop(&phases->phase[i]);

        printf("phase %-10urepeats %" PRIu64 ", turns %" PRIu64
               ", calls %.0f; %s of exact messages, %s of compute%s%s\n",
               i + 1, phases->phase[i].repeats, sum.turns, sum.calls,
               ta_units_bytes(sum.bytes).text,
               ta_units_seconds(sum.compute_s).text, when ? "; " : "",
               when ? when : "");
    }
    if (count_following(phases))
        printf("%-16s%u, of which %u follow the nodes\n", "communicators",
               phases->communicator_count, count_following(phases));
    else if (phases->communicator_count)
        printf("%-16s%u\n", "communicators", phases->communicator_count);
    for (unsigned op = 0; op < TA_OPERATIONS; op++) {
        struct operation_totals sum = add_operation(phases, op);

        if (sum.calls > 0)
            printf("%-16s%.0f, of up to %s on up to %u ranks\n",
                   ta_operation_name(op), sum.calls,
                   ta_units_bytes((double)sum.most_bytes).text,
                   sum.most_members);
    }
    if (phases->follows_nodes)
        printf("%-16sthe messages depend on which ranks share a node\n",
               "nodes");
    print_loads(profile);
}
