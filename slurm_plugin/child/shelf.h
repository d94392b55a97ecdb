/* shelf.h - a private folder of the first answers that a user's jobs got.
 *
 * JOB/KEY-START-MOVE holds an answer frame. START tells one run of a job from
 * the next with that id, and is 0 if Slurm did not say. A file appears whole
 * and never changes, so sruns need no lock. Any call may stall with the file
 * system. */
#ifndef TA_CHILD_SHELF_H
#define TA_CHILD_SHELF_H

#include <limits.h>

#include "lib/protocol/message.h"

struct shelf {
    char path[PATH_MAX];
    char key[TA_HASH_TEXT_BYTES]; /* of the step */
    uint32_t job;
    uint64_t start_s;
    uint64_t end_s;
    bool whole_nodes;
};

/* Append the step's frame to an empty buffer. False if there is none. */
bool shelf_find(const struct shelf *shelf, struct ta_buffer *frame);

/* Store the frame; if another came first, replace it with that one. */
bool shelf_claim(const struct shelf *shelf, struct ta_buffer *frame);

/* Remove the jobs whose time limit ran out more than a day ago. */
void shelf_sweep(const struct shelf *shelf);

#endif
