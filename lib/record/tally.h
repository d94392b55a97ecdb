/* tally.h - all that one rank has counted, and its encoding. */
#ifndef TA_RECORD_TALLY_H
#define TA_RECORD_TALLY_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/base/wire.h"
#include "lib/profile/profile.h"
#include "lib/record/epochs.h"
#include "lib/record/table.h"

#define TA_MAX_TALLY_FILES 4096
#define TA_MAX_TALLY_STRETCHES 65536 /* over all of a rank's files */

/* Traffic of no phase: ordered file access, and all that version 1 counted. */
struct ta_peer {
    uint32_t rank; /* in MPI_COMM_WORLD */
    struct {
        uint64_t bytes;
        uint64_t messages;
    } channel[TA_CHANNELS];
};

/* `count` pieces of a file, each `length` bytes long and `stride` bytes after
 * the start of the one before. */
struct ta_stretch {
    uint64_t offset;
    uint64_t length;
    uint64_t stride;
    uint64_t count;
};

/* What a rank has read of one file, or what it has written. */
struct ta_extents {
    uint32_t members; /* the ranks that opened the file together */
    uint64_t cut;     /* accesses from this offset on may be missing */
    struct ta_stretch *stretches;
    size_t count;
    size_t capacity;
};

/* Start from all zeros. */
struct ta_tally {
    bool finished;          /* the rank reached MPI_Finalize */
    struct ta_error fault;  /* why the counts are wrong, unless TA_OK */
    uint64_t run_ns;        /* inside the window */
    uint64_t mpi_ns;        /* the part of run_ns spent in MPI */
    uint64_t outside_bytes; /* to and from processes of other jobs */
    struct ta_buffer argv;  /* strings that each end in NUL; rank 0 only */
    struct ta_table peers;  /* struct ta_peer, by rank */
    struct ta_table files;  /* struct ta_extents, by a key all members share */
    size_t stretches;
    bool files_dropped; /* there were more than TA_MAX_TALLY_FILES */
    uint64_t sizes[TA_CHANNELS][TA_SIZE_BINS];
    char mpi_library[TA_MPI_LIBRARY_BYTES]; /* rank 0 only */
    struct ta_buffer executable;            /* its path; rank 0 only */
    struct ta_buffer folder;                /* the working one; rank 0 only */
    uint64_t command_hash;                  /* of its argv; 0 if unknown */
    uint32_t rank;                          /* its own; not encoded */
    bool uses_mpi_io;
    bool splits_by_node;
    bool shares_window; /* with another rank */
    uint64_t peak_bytes;
    uint64_t file_bytes;
    struct ta_group_set groups;
    struct ta_epochs epochs;
    /* A rank of the sample counts in the first, and decoding fills the second.
     */
    bool sampled;
    struct ta_sketcher sketcher;
    struct ta_sketch sketch;
    bool sketch_only; /* for a check: nothing else is counted, or encoded */
    /* Decoding leaves groups and epochs empty, and points these at them. */
    struct ta_wire encoded_groups;
    struct ta_wire encoded_epochs;
    struct ta_wire encoded_spells;
};

void ta_tally_clear(struct ta_tally *tally);

/* These two find an entry or add it, and it never moves. They give NULL, with
 * fault or files_dropped set, if it cannot be added. */
struct ta_peer *ta_tally_peer(struct ta_tally *tally, uint32_t rank);
struct ta_extents *ta_tally_file(struct ta_tally *tally, uint64_t key,
                                 uint32_t members);

/* As ta_group_set_hold(). It may drop groups that nobody holds. */
struct ta_group *ta_tally_group(struct ta_tally *tally,
                                const struct ta_group_view *view);

/* Count one message with a rank of the world. group may be NULL. */
void ta_tally_message(struct ta_tally *tally, struct ta_group *group,
                      enum ta_channel channel, uint32_t rank, uint64_t bytes);

/* As ta_epochs_call(). */
void ta_tally_call(struct ta_tally *tally, struct ta_group *group,
                   enum ta_operation operation, uint32_t root, uint64_t bytes);

/* Note an access. Those that continue a regular pattern take no memory. */
void ta_tally_access(struct ta_tally *tally, struct ta_extents *file,
                     uint64_t offset, uint64_t length);

void ta_tally_encode(const struct ta_tally *tally, struct ta_buffer *out);

/* Fill an empty tally, of a job with that many ranks. Clear it afterwards,
 * also on failure. */
int ta_tally_decode(struct ta_tally *tally, const void *bytes, size_t size,
                    uint32_t ranks, struct ta_error *err);

#endif
