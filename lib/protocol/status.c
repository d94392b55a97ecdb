#include "lib/protocol/status.h"

#include <stdlib.h>

#include "lib/base/alloc.h"

#define REFUSALS(cause)                                                        \
    {                                                                          \
        1000 + (cause), TA_FIELD_U64,                                          \
            offsetof(struct ta_status, refusals[cause])                        \
    }

static const struct ta_field fields[] = {
    {1, TA_FIELD_LINE, offsetof(struct ta_status, version)},
    {2, TA_FIELD_DOUBLE, offsetof(struct ta_status, uptime_s)},
    {3, TA_FIELD_BOOL, offsetof(struct ta_status, advisory)},
    {4, TA_FIELD_LINE, offsetof(struct ta_status, machine)},
    {5, TA_FIELD_LINE, offsetof(struct ta_status, machine_error)},
    {6, TA_FIELD_U32, offsetof(struct ta_status, machine_nodes)},
    {7, TA_FIELD_U64, offsetof(struct ta_status, requests)},
    {8, TA_FIELD_U64, offsetof(struct ta_status, answers)},
    {9, TA_FIELD_U64, offsetof(struct ta_status, cancelled)},
    {10, TA_FIELD_U64, offsetof(struct ta_status, answer_hits)},
    {11, TA_FIELD_U64, offsetof(struct ta_status, shared)},
    {12, TA_FIELD_U64, offsetof(struct ta_status, profile_hits)},
    {13, TA_FIELD_U64, offsetof(struct ta_status, mappings)},
    {14, TA_FIELD_U64, offsetof(struct ta_status, cut_short)},
    {15, TA_FIELD_DOUBLE, offsetof(struct ta_status, hop_bytes_gain)},
    {16, TA_FIELD_DOUBLE, offsetof(struct ta_status, congestion_gain)},
    {17, TA_FIELD_U64, offsetof(struct ta_status, connections)},
    {18, TA_FIELD_U64, offsetof(struct ta_status, queued)},
    {19, TA_FIELD_U64, offsetof(struct ta_status, workers)},
    {20, TA_FIELD_U64, offsetof(struct ta_status, cache_entries)},
    {21, TA_FIELD_U64, offsetof(struct ta_status, cache_bytes)},
    {22, TA_FIELD_U64, offsetof(struct ta_status, predictions)},
    {23, TA_FIELD_U64, offsetof(struct ta_status, finished)},
    {24, TA_FIELD_U64, offsetof(struct ta_status, background)},
    REFUSALS(TA_CAUSE_REQUEST),
    REFUSALS(TA_CAUSE_LIMIT),
    REFUSALS(TA_CAUSE_BUSY),
    REFUSALS(TA_CAUSE_PROFILE),
    REFUSALS(TA_CAUSE_TIMEOUT),
    REFUSALS(TA_CAUSE_WORKER),
    REFUSALS(TA_CAUSE_PMI),
    REFUSALS(TA_CAUSE_DAEMON),
};
static const struct ta_schema schema = {fields, TA_COUNT(fields)};

void ta_status_encode(struct ta_buffer *out, const struct ta_status *status)
{
    ta_fields_encode(out, TA_FRAME_STATUS, &schema, status);
}

int ta_status_decode(const void *body, size_t size, struct ta_status *status,
                     struct ta_error *err)
{
    *status = (struct ta_status){0};
    return ta_fields_decode(body, size, &schema, status, &status->storage, err);
}

void ta_status_clear(struct ta_status *status)
{
    free(status->storage);
    *status = (struct ta_status){0};
}
