/* A node's dump. No mutation gets past its checksums, so the input is also
 * sealed as the counts of every rank of a small job. */
#include <stdlib.h>

#include "lib/profile/encoding.h"
#include "lib/record/collector.h"
#include "lib/record/dump.h"
#include "lib/record/tally.h"
#include "tests/fuzz/fuzz.h"

#define RANKS 4
/* A few bytes can describe millions, which are only slow. */
#define MOST_PIECES 1000

/* What is registered must open again. */
static void check_storable(const struct ta_profile *profile)
{
    struct ta_buffer bytes = {0};

    if (!ta_profile_encode(profile, &bytes, NULL)) {
        struct ta_profile *copy =
            ta_profile_decode(bytes.data, bytes.size, NULL);

        if (!copy)
            abort();
        ta_profile_destroy(copy);
    }
    ta_buffer_clear(&bytes);
}

static void collect(const void *dump, size_t size)
{
    struct ta_warnings warnings = {0};
    struct ta_error err;
    struct ta_collector *collector = ta_collector_create(&err);
    uint32_t first;

    if (!ta_collector_add(collector, dump, size, &err)) {
        bool missing = ta_collector_missing(collector, &first) > 0;
        struct ta_profile *profile =
            ta_collector_finish(collector, &warnings, &err);

        if (profile && (profile->about.mpi_share > 1 ||
                        (missing && !profile->about.partial)))
            abort();
        if (profile)
            check_storable(profile);
        ta_profile_destroy(profile);
    }
    ta_collector_destroy(collector);
}

static bool is_quick(const uint8_t *data, size_t size)
{
    struct ta_tally tally = {0};
    double pieces = 0;

    ta_tally_decode(&tally, data, size, RANKS, NULL);
    for (size_t i = 0; i < tally.files.capacity; i++) {
        const struct ta_extents *file = tally.files.slots[i].value;

        for (size_t s = 0; file && s < file->count; s++)
            pieces += (double)file->stretches[s].count;
    }
    ta_tally_clear(&tally);
    return pieces <= MOST_PIECES;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct ta_snapshot snapshot = {
        .ranks = RANKS, .tally = data, .tally_bytes = size};
    struct ta_buffer dump = {0};

    collect(data, size);
    if (!is_quick(data, size))
        return 0;
    for (; snapshot.rank < RANKS; snapshot.rank++)
        ta_dump_encode(&snapshot, &dump);
    collect(dump.data, dump.size);
    ta_buffer_clear(&dump);
    return 0;
}
