/* epochs.h - one rank's messages and calls, by the part of the run they are in.
 *
 * An epoch ends with each blocking collective that all ranks make, so they
 * number epochs alike without a message. A rank adds up the epochs in which it
 * did the same things, as a class. It names a class after the member whose
 * number has the least hash, so ranks whose classes mostly overlap mostly
 * choose the same name: Broder, "On the resemblance and containment of
 * documents" (1997). */
#ifndef TA_RECORD_EPOCHS_H
#define TA_RECORD_EPOCHS_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/record/groups.h"
#include "lib/record/spells.h"

#define TA_MAX_CLASSES 64
#define TA_MAX_TURNS 8
/* The bytes that weigh as much as one message. */
#define TA_MESSAGE_WEIGHT 4096.0

/* Stored files hold these numbers. */
enum ta_channel {
    TA_CHANNEL_SEND,
    TA_CHANNEL_COLLECTIVE,
    TA_CHANNEL_PUT,
    TA_CHANNEL_GET,     /* the one that flows from the peer */
    TA_CHANNEL_ORDERED, /* to neighbours at a shared file pointer */
    TA_CHANNELS,
};

struct ta_class {
    uint64_t signature;
    double first_weight; /* of its first epoch */
    double weight;
    uint64_t name; /* these two are epochs */
    uint64_t last;
    struct ta_spells spells;
    uint64_t repeats;
    uint64_t compute_ns;
    struct ta_table cells;
};

/* Start from all zeros. The fields are the module's own. */
struct ta_epochs {
    struct ta_class open; /* its cells stay, empty, when the epoch ends */
    struct ta_cell *used; /* a list of those that are not empty */
    struct ta_class class[TA_MAX_CLASSES];
    uint32_t classes;
    struct ta_class rest; /* what there was no room for */
    bool in_burst;        /* of sends, with no wait between them */
    uint32_t burst_turn;  /* that of any new partner in it */
    uint32_t turns;       /* that have a partner */
    uint32_t next_turn; /* after that of the last partner, and any idle ones */
    int64_t balance;    /* completed receives, less sends */
    int64_t awaited;    /* blocking receives since any other wait, less sends */
    int64_t posted;     /* receives that are under way */
};

void ta_epochs_clear(struct ta_epochs *epochs);

/* One message to or from a rank of the world, on any channel but the last. */
int ta_epochs_message(struct ta_epochs *epochs, enum ta_channel channel,
                      uint32_t rank, uint64_t bytes, struct ta_error *err);

/* A send to MPI_PROC_NULL keeps a rank at a boundary in step with the rest. */
void ta_epochs_send_nothing(struct ta_epochs *epochs);

/* Every member makes the call. Its size is as in collective.h, except that
 * for TA_OP_ALLTOALLV it is the sum of this member's blocks. */
int ta_epochs_call(struct ta_epochs *epochs, struct ta_group *group,
                   enum ta_operation operation, uint32_t root, uint64_t bytes,
                   struct ta_error *err);

/* The bytes that one member has in such a call. */
static inline double ta_call_bytes(const struct ta_group *group,
                                   enum ta_operation operation, uint64_t bytes)
{
    bool each =
        ta_operation_has_blocks(operation) && operation != TA_OP_ALLTOALLV;

    return (double)bytes * (each ? group->size : 1);
}

static inline void ta_epochs_post_receive(struct ta_epochs *epochs)
{
    epochs->posted++;
}

/* The rank waits, which ends a burst of sends. Up to that many of the receives
 * that it posted are taken to complete. */
static inline void ta_epochs_wait(struct ta_epochs *epochs, int64_t requests)
{
    int64_t completed = requests < epochs->posted ? requests : epochs->posted;

    epochs->posted -= completed;
    epochs->balance += completed;
    epochs->awaited = 0;
    epochs->in_burst = false;
}

/* The rank waits for one message, in a call that sends none. */
static inline void ta_epochs_receive(struct ta_epochs *epochs)
{
    epochs->balance++;
    epochs->awaited++;
    epochs->in_burst = false;
}

static inline void ta_epochs_compute(struct ta_epochs *epochs, uint64_t ns)
{
    epochs->open.compute_ns += ns;
}

int ta_epochs_end(struct ta_epochs *epochs, struct ta_error *err);

/* Forget the calls on the groups whose ids are keys of the table. */
void ta_epochs_drop_groups(struct ta_epochs *epochs,
                           const struct ta_table *dropped);

/* phasing.h reads this. The open epoch is a class of its own. */
void ta_epochs_encode(const struct ta_epochs *epochs, struct ta_buffer *out);
/* The spells of the same classes. */
void ta_epochs_encode_spells(const struct ta_epochs *epochs,
                             struct ta_buffer *out);

#endif
