/* status.h - what one mapd has done since it started. Any user may ask, so it
 * holds totals and nothing that names a user, a job or a profile. */
#ifndef TA_PROTOCOL_STATUS_H
#define TA_PROTOCOL_STATUS_H

#include "lib/protocol/message.h"

struct ta_status {
    const char *version;
    double uptime_s;
    bool advisory;
    const char *machine;       /* as in an answer; "" before the first need */
    const char *machine_error; /* why the last reading failed, or "" */
    uint32_t machine_nodes;

    /* Each request ends as an answer, a refusal or a cancellation. */
    uint64_t requests;
    uint64_t answers;
    uint64_t refusals[TA_CAUSES];
    uint64_t cancelled; /* the client left first */
    uint64_t answer_hits;
    uint64_t shared; /* joined a mapping that was under way */
    uint64_t profile_hits;
    uint64_t mappings; /* workers started */
    uint64_t cut_short;
    uint64_t finished; /* in the background */
    /* The answers with traffic between nodes, and their sums of
     * 1 - after / before. */
    uint64_t predictions;
    double hop_bytes_gain;
    double congestion_gain;

    /* At this moment. */
    uint64_t connections;
    uint64_t queued;
    uint64_t workers;
    uint64_t background; /* of those two, the searches that nobody waits for */
    uint64_t cache_entries;
    uint64_t cache_bytes;

    void *storage;
};

/* These work as those in message.h do. */
void ta_status_encode(struct ta_buffer *out, const struct ta_status *status);
int ta_status_decode(const void *body, size_t size, struct ta_status *status,
                     struct ta_error *err);
void ta_status_clear(struct ta_status *status);

#endif
