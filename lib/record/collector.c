#include "lib/record/collector.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/application/application.h"
#include "lib/base/alloc.h"
#include "lib/record/adjacency.h"
#include "lib/record/dump.h"
#include "lib/record/exchanges.h"
#include "lib/record/series.h"
#include "lib/text/units.h"

struct ta_collector {
    struct ta_profile *profile; /* NULL before the first snapshot */
    bool *seen;
    struct ta_builder builders[TA_KINDS];
    struct ta_adjacency adjacency;
    struct ta_roster roster;
    struct ta_phasing phasing;
    uint32_t nodes; /* the dumps that had a rank */
    uint32_t reported;
    uint32_t finished;
    uint32_t sketched;
    double run_s; /* these two are sums over ranks */
    double mpi_s;
    double outside_bytes;
    bool has_bytes;
    uint64_t command_hash; /* of the last rank that was added */
    uint64_t command_sum;  /* of all of theirs */
};

struct ta_collector *ta_collector_create(struct ta_error *err)
{
    return ta_alloc(1, sizeof(struct ta_collector), err);
}

void ta_collector_destroy(struct ta_collector *collector)
{
    if (!collector)
        return;
    for (unsigned k = 0; k < TA_KINDS; k++)
        ta_builder_clear(&collector->builders[k]);
    ta_adjacency_clear(&collector->adjacency);
    ta_roster_clear(&collector->roster);
    ta_phasing_clear(&collector->phasing);
    ta_profile_destroy(collector->profile);
    free(collector->seen);
    free(collector);
}

static int start(struct ta_collector *collector, uint32_t ranks,
                 struct ta_error *err)
{
    collector->seen = ta_alloc(ranks, sizeof(*collector->seen), err);
    if (!collector->seen || ta_roster_init(&collector->roster, ranks, err))
        return -1;
    for (unsigned k = 0; k < TA_KINDS; k++)
        if (ta_builder_init(&collector->builders[k], ranks, 0, err))
            return -1;
    collector->profile = ta_profile_create(ranks, err);
    return collector->profile ? 0 : -1;
}

char **ta_strings_split(const struct ta_buffer *strings, struct ta_error *err)
{
    char **argv = ta_alloc(strings->size + 1, sizeof(*argv), err);
    size_t count = 0;

    for (size_t at = 0; argv && at < strings->size;
         at += strlen(strings->data + at) + 1)
        argv[count++] = strings->data + at;
    return argv;
}

static int describe_program(struct ta_about *about,
                            const struct ta_tally *tally, struct ta_error *err)
{
    struct ta_shell_memory memory = {0};
    struct ta_shell shell = {.memory = &memory, .folder = tally->folder.data};
    char **argv = ta_strings_split(&tally->argv, err);

    if (!argv)
        return -1;
    memcpy(about->mpi_library, tally->mpi_library, sizeof(tally->mpi_library));
    if (*argv && tally->executable.size && tally->folder.size)
        ta_application_identify(about, &shell, tally->executable.data, argv);
    else
        ta_about_set_command(about, argv);
    ta_shell_memory_clear(&memory);
    free(argv);
    return 0;
}

static int add_peer(struct ta_collector *collector, uint32_t rank,
                    const struct ta_peer *peer, struct ta_error *err)
{
    for (unsigned c = 0; c < TA_CHANNELS; c++)
        if (peer->channel[c].messages &&
            ta_channel_add(&collector->builders[ta_channel_kind(c)], c, rank,
                           peer->rank, peer->channel[c].bytes,
                           peer->channel[c].messages, err))
            return -1;
    return 0;
}

/* A tally of version 1 has neither phases nor a load. */
static int add_phases(struct ta_collector *collector, uint32_t rank,
                      const struct ta_tally *tally, struct ta_error *err)
{
    struct ta_phasing *phasing = &collector->phasing;
    uint64_t **use = collector->profile->loads.use;
    size_t first_share = phasing->shares;

    if (!tally->encoded_groups.left)
        return 0;
    for (unsigned k = 0; k < TA_RESOURCES; k++)
        if (!use[k] &&
            !(use[k] = ta_alloc(collector->profile->ranks, sizeof(**use), err)))
            return -1;
    if (ta_roster_add(&collector->roster, rank, collector->nodes, tally, err) ||
        ta_phasing_add(phasing, &collector->roster, rank, tally, err))
        return -1;
    use[TA_RESOURCE_MEMORY][rank] = tally->peak_bytes;
    use[TA_RESOURCE_FILES][rank] = tally->file_bytes;
    for (size_t i = first_share; i < phasing->shares; i++)
        use[TA_RESOURCE_COMPUTE][rank] += phasing->share[i].compute_ns;
    return 0;
}

static int add_sizes(struct ta_profile *profile, const struct ta_tally *tally,
                     struct ta_error *err)
{
    for (unsigned c = 0; c < TA_CHANNELS; c++) {
        uint64_t *sizes = profile->kind[ta_channel_kind(c)].sizes;

        for (unsigned bin = 0; bin < TA_SIZE_BINS; bin++) {
            if (tally->sizes[c][bin] > TA_MAX_TOTAL - sizes[bin])
                return TA_FAIL(err, TA_ELIMIT,
                               "more than the limit of 2^63 - 1 messages");
            sizes[bin] += tally->sizes[c][bin];
        }
    }
    return 0;
}

static int add_tally(struct ta_collector *collector, uint32_t rank,
                     const struct ta_tally *tally, struct ta_error *err)
{
    struct ta_profile *profile = collector->profile;

    if (tally->fault.code)
        return TA_FAIL(err, TA_EINPUT, "the recorder gave up: %s",
                       tally->fault.message);
    collector->seen[rank] = true;
    collector->reported++;
    collector->finished += tally->finished;
    collector->run_s += (double)tally->run_ns * 1e-9;
    collector->mpi_s += (double)tally->mpi_ns * 1e-9;
    collector->outside_bytes += (double)tally->outside_bytes;
    collector->sketched += tally->sketch.known;
    ta_sketch_add(&profile->about.sketch, &tally->sketch);
    if (add_sizes(profile, tally, err))
        return -1;
    for (size_t i = 0; i < tally->peers.capacity; i++)
        if (tally->peers.slots[i].value &&
            add_peer(collector, rank, tally->peers.slots[i].value, err))
            return -1;
    profile->about.coupled |= collector->reported > 1 &&
                              tally->command_hash != collector->command_hash;
    collector->command_hash = tally->command_hash;
    collector->command_sum += tally->command_hash;
    if ((rank == 0 && describe_program(&profile->about, tally, err)) ||
        add_phases(collector, rank, tally, err))
        return -1;
    return ta_adjacency_add(&collector->adjacency, rank, tally, err);
}

static int two_jobs(struct ta_error *err)
{
    return TA_FAIL(err, TA_EINPUT,
                   "more than one MPI job ran; record one launch at a time");
}

static int add_snapshot(struct ta_collector *collector,
                        const struct ta_snapshot *snapshot,
                        struct ta_error *err)
{
    struct ta_tally tally = {0};

    if (!collector->profile && start(collector, snapshot->ranks, err))
        return -1;
    if (snapshot->ranks != collector->profile->ranks ||
        collector->seen[snapshot->rank])
        return two_jobs(err);
    int status = ta_tally_decode(&tally, snapshot->tally, snapshot->tally_bytes,
                                 snapshot->ranks, err);

    if (!status)
        status = add_tally(collector, snapshot->rank, &tally, err);
    if (status)
        ta_error_prefix(err, "rank %u", snapshot->rank);
    ta_tally_clear(&tally);
    return status;
}

static int keep_latest(struct ta_table *latest,
                       const struct ta_snapshot *snapshot, struct ta_error *err)
{
    struct ta_snapshot *kept = ta_table_find(latest, snapshot->rank);

    if (kept && kept->process != snapshot->process)
        return two_jobs(err);
    if (!kept)
        kept = ta_table_add(latest, snapshot->rank, sizeof(*kept), err);
    if (kept && snapshot->sequence >= kept->sequence)
        *kept = *snapshot;
    return kept ? 0 : -1;
}

int ta_collector_add(struct ta_collector *collector, const void *bytes,
                     size_t size, struct ta_error *err)
{
    struct ta_wire in = ta_wire_over(bytes, size);
    struct ta_table latest = {0};
    struct ta_snapshot snapshot;
    int status = 0;

    while (!status && (status = ta_dump_next(&in, &snapshot, err)) > 0)
        status = keep_latest(&latest, &snapshot, err);
    collector->nodes += latest.count > 0;
    for (size_t i = 0; !status && i < latest.capacity; i++)
        if (latest.slots[i].value)
            status = add_snapshot(collector, latest.slots[i].value, err);
    ta_table_clear(&latest, free);
    return status;
}

uint32_t ta_collector_missing(const struct ta_collector *collector,
                              uint32_t *first)
{
    uint32_t ranks = collector->profile ? collector->profile->ranks : 0;

    for (*first = 0; *first < ranks && collector->seen[*first];)
        ++*first;
    return ranks - collector->reported;
}

static int finish_kind(struct ta_collector *collector, enum ta_kind kind,
                       struct ta_error *err)
{
    struct ta_traffic *matrix =
        ta_builder_finish(&collector->builders[kind], err);

    if (!matrix)
        return -1;
    size_t entries = matrix->first[matrix->ranks];

    for (size_t i = 0; i < entries; i++)
        collector->has_bytes |= matrix->bytes[i] > 0;
    if (entries || matrix->self_bytes)
        collector->profile->kind[kind].matrix = matrix;
    else
        ta_traffic_destroy(matrix);
    return 0;
}

static int finish_phases(struct ta_collector *collector, struct ta_error *err)
{
    struct ta_profile *profile = collector->profile;
    struct ta_phasing *phasing = &collector->phasing;

    if (!phasing->shares)
        return 0;
    if (ta_phasing_finish(phasing, profile, err) ||
        ta_series_list(phasing, &profile->phases, err) ||
        ta_exchanges_list(phasing, profile, collector->builders, err))
        return -1;
    ta_phasing_clear(phasing);
    for (uint32_t i = 0; i < profile->phases.calls_count; i++)
        collector->has_bytes |= profile->phases.calls[i].bytes > 0;
    return 0;
}

static int finish_traffic(struct ta_collector *collector,
                          struct ta_warnings *warnings, struct ta_error *err)
{
    struct ta_profile *profile = collector->profile;

    if (!profile)
        return TA_FAIL(err, TA_ENOTFOUND, "no rank left a recording");
    if (ta_adjacency_finish(&collector->adjacency, profile->ranks,
                            &collector->builders[TA_KIND_FILE],
                            profile->kind[TA_KIND_FILE].sizes, warnings, err) ||
        finish_phases(collector, err))
        return -1;
    for (unsigned k = 0; k < TA_KINDS; k++)
        if (finish_kind(collector, k, err))
            return -1;
    if (profile->phases.count &&
        (ta_roster_finish(&collector->roster, profile, err) ||
         ta_series_take_groups(&collector->roster, &profile->phases, err)))
        return -1;
    if (!collector->has_bytes)
        return TA_FAIL(
            err, TA_EUNSUPPORTED,
            "no data passed between ranks (the job had %u) in the "
            "%s recorded",
            profile->ranks,
            ta_units_seconds(collector->run_s / collector->reported).text);
    return 0;
}

/* expected is the count of ranks that should have reported. */
static void describe_run(struct ta_collector *collector, uint32_t expected)
{
    struct ta_about *about = &collector->profile->about;

    about->partial = collector->finished < expected;
    about->run_s = collector->run_s / collector->reported;
    if (collector->run_s > 0)
        about->mpi_share = collector->mpi_s / collector->run_s;
    if (collector->sketched != ta_sketch_sample_size(collector->profile->ranks))
        about->sketch = (struct ta_sketch){0};
}

int ta_collector_finish_sample(struct ta_collector *collector,
                               struct ta_about *about, struct ta_error *err)
{
    if (!collector->reported)
        return TA_FAIL(err, TA_ENOTFOUND, "no rank left a sample");
    describe_run(collector, ta_sketch_sample_size(collector->profile->ranks));
    *about = collector->profile->about;
    return 0;
}

struct ta_profile *ta_collector_finish(struct ta_collector *collector,
                                       struct ta_warnings *warnings,
                                       struct ta_error *err)
{
    struct ta_profile *profile = collector->profile;

    if (finish_traffic(collector, warnings, err))
        return NULL;
    struct ta_about *about = &profile->about;

    /* Rank 0's program alone must not get the order of all. */
    if (about->coupled)
        about->identity = (struct ta_identity){
            .place = ta_hash_of(&collector->command_sum,
                                sizeof(collector->command_sum))};
    describe_run(collector, profile->ranks);
    snprintf(about->origin, sizeof(about->origin), "recorded%s",
             profile->kind[TA_KIND_COLLECTIVE].matrix && !profile->phases.count
                 ? ", with the messages of collectives modelled"
                 : "");
    if (collector->outside_bytes > 0)
        ta_warn(
            warnings,
            "%s exchanged with processes outside MPI_COMM_WORLD is left out",
            ta_units_bytes(collector->outside_bytes).text);
    if (collector->roster.dropped_calls > 0)
        ta_warn(warnings,
                "%.0f collective calls on the least used of many short-lived "
                "communicators are left out",
                collector->roster.dropped_calls);
    collector->profile = NULL;
    return profile;
}
