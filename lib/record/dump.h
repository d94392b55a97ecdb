/* dump.h - the file that the ranks of one node write their snapshots to.
 *
 * A rank may be killed in the middle of a write, so each snapshot carries a
 * mark and a checksum, and whatever lies between sound ones is skipped.
 * docs/man/topoaware-recording.5.scd has the format. */
#ifndef TA_RECORD_DUMP_H
#define TA_RECORD_DUMP_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/base/error.h"
#include "lib/base/wire.h"

struct ta_snapshot {
    uint32_t rank;
    uint32_t ranks;
    uint64_t process;  /* tells two jobs' ranks of one number apart */
    uint64_t sequence; /* a process's highest is its latest */
    const void *tally; /* from ta_tally_encode() */
    size_t tally_bytes;
};

/* FNV-1a, which also serves to name files. */
uint64_t ta_dump_hash(const void *bytes, size_t size);

void ta_dump_encode(const struct ta_snapshot *snapshot, struct ta_buffer *out);

/* Take the next sound snapshot, which points into the bytes being read.
 * Returns 1, or 0 at the end, or -1 for one that this release cannot read. */
int ta_dump_next(struct ta_wire *in, struct ta_snapshot *snapshot,
                 struct ta_error *err);

/* A rank writes to two places in turn, so one of them is always sound and the
 * file does not grow with time. Start from all zeros. */
struct ta_dump_places {
    struct {
        uint64_t offset;
        size_t size;
    } place[2];
    unsigned next;
};

/* Write a snapshot to the file at path. Other processes of the same node may
 * be doing so too. */
int ta_dump_write(const char *path, struct ta_dump_places *places,
                  const struct ta_snapshot *snapshot, struct ta_error *err);

#endif
