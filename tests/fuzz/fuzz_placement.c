/* Whatever is read as a placement must survive each format unchanged. */
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

#include "lib/placement/formats.h"

#define MOST_RANKS_TO_WRITE 4096

static void write_and_read(const struct ta_placement *placement,
                           enum ta_placement_format format,
                           const struct ta_job *job)
{
    struct ta_buffer text = {0};

    if (ta_placement_write(placement, format, &text, NULL))
        abort();
    struct ta_placement *again =
        ta_placement_parse(text.data, text.size, "again", job, NULL);

    if (!again || again->ranks != placement->ranks ||
        memcmp(again->node_of, placement->node_of,
               again->ranks * sizeof(*again->node_of)) != 0)
        abort();
    ta_placement_destroy(again);
    ta_buffer_clear(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct ta_job job = {"n[1-3]", NULL, false};
    struct ta_placement *placement =
        ta_placement_parse(data, size, "input", &job, NULL);

    if (placement && placement->ranks <= MOST_RANKS_TO_WRITE) {
        write_and_read(placement, TA_FORMAT_HOSTFILE, &job);
        write_and_read(placement, TA_FORMAT_RANKFILE, &job);
        write_and_read(placement, TA_FORMAT_TASKMAP, &job);
        write_and_read(placement, TA_FORMAT_JSON, &job);
    }
    ta_placement_destroy(placement);
    ta_placement_destroy(ta_placement_parse(data, size, "input", NULL, NULL));
    return 0;
}
