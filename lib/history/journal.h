/* journal.h - an application's recent runs and trials, in HOME/learnt/KEY.
 * HOME is the user's topoaware home. What is learnt of the application follows
 * from these entries alone; see lib/learn. */
#ifndef TA_HISTORY_JOURNAL_H
#define TA_HISTORY_JOURNAL_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#include "lib/application/about.h"
#include "lib/protocol/fields.h"

#define TA_LEARNT_FOLDER "learnt"
#define TA_JOURNAL_FILE "journal"
#define TA_JOURNAL_ENTRIES 128

/* Journals hold the numbers of these three. */
enum ta_run_order {
    TA_RAN_IN_BLOCK_ORDER,
    TA_RAN_IN_TOPOLOGY_ORDER,
    TA_RAN_REORDERED,
};

enum ta_run_fit {
    TA_RUN_UNCHECKED,
    TA_RUN_RECORDED,
    TA_RUN_FITTED, /* the profile that it was launched with */
    TA_RUN_DID_NOT_FIT,
    TA_RUN_NOT_RECORDED, /* though that was tried */
};

enum ta_trial_verdict {
    TA_NO_TRIAL, /* the entry is a run */
    TA_TRIAL_NOISE,
    TA_TRIAL_GAIN,
    TA_TRIAL_LOSS,
};

/* Start from zeros. A string may be NULL when adding, and is then read as "".
 */
struct ta_journal_entry {
    double time_s;          /* when it began, since 1970 */
    const char *executable; /* a base name */
    const char *path;       /* of the application; "" if unknown */
    uint32_t job;
    uint32_t step;
    uint32_t ranks;
    uint32_t nodes;
    const char *profile;   /* a name, or the path of a learnt recording */
    const char *algorithm; /* as the user named it; "" for the default */

    /* Of a run. */
    uint32_t order; /* an enum ta_run_order */
    uint32_t fit;   /* an enum ta_run_fit */
    const char *why_unrecorded;
    uint32_t status;  /* the launcher's */
    double elapsed_s; /* 0 if its end was not seen, nor then its status */
    double mpi_s;     /* the mean of the ranks that were watched; or 0 */
    /* Expected of its order, as in lib/cost/saving.h. */
    double saving_share;
    double saving_s;

    /* What it was started with, as hashes, and the recording that has its
     * traffic, or 0 if none is known to. */
    struct ta_numbers arguments;
    uint64_t folder;
    uint64_t content;
    uint64_t recording;

    /* Of a trial: the reordered runs' time over that of block order. */
    uint32_t verdict; /* an enum ta_trial_verdict */
    uint32_t rounds;
    double ratio;
    double ratio_low;
    double ratio_high;
    struct ta_numbers times_ms; /* of its timed runs, in turn; see trials.h */
    uint64_t placement;         /* the nodes and the order that it tried */

    void *storage; /* of one that was read */
};

/* Append one entry to out, or take one off in. Clear that afterwards. */
void ta_journal_entry_encode(struct ta_buffer *out,
                             const struct ta_journal_entry *entry);
int ta_journal_entry_take(struct ta_wire *in, struct ta_journal_entry *entry,
                          struct ta_error *err);
void ta_journal_entry_clear(struct ta_journal_entry *entry);

struct ta_journal {
    struct ta_journal_entry *entry; /* in the order that they ended */
    size_t count;
};

/* The application's folder, which may not exist yet. A copy of an executable
 * has that of the original. */
int ta_journal_locate(const char *home, const struct ta_about *application,
                      char folder[PATH_MAX], struct ta_error *err);

/* The same, and make it. */
int ta_journal_create(const char *home, const struct ta_about *application,
                      char folder[PATH_MAX], struct ta_error *err);

/* With no file, the journal is empty. A failure needs no clear. */
int ta_journal_read(const char *folder, struct ta_journal *journal,
                    struct ta_error *err);
int ta_journal_parse(const void *bytes, size_t size, struct ta_journal *journal,
                     struct ta_error *err);
void ta_journal_clear(struct ta_journal *journal);

/* Wait until no other writer holds the folder, and give a descriptor to close.
 * Readers need no lock. */
int ta_journal_lock(const char *folder, struct ta_error *err);

/* Add an entry, and drop the one that says least if the journal is full. The
 * caller holds the lock. A damaged file is set aside as journal.damaged. */
int ta_journal_add(const char *folder, const struct ta_journal_entry *entry,
                   struct ta_error *err);

/* Visit the folder of each application, until visit fails. */
int ta_journal_each(const char *home,
                    int (*visit)(void *context, const char *folder,
                                 struct ta_error *err),
                    void *context, struct ta_error *err);

#endif
