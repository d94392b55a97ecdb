/* runs.h - a journal's runs and trials, told for people and as JSON. */
#ifndef TA_HISTORY_RUNS_H
#define TA_HISTORY_RUNS_H

#include "lib/history/journal.h"
#include "lib/history/steps.h"
#include "lib/text/json.h"

#define TA_RUNS_CAVEAT                                                         \
    "Runs on different allocations are no fair comparison: their nodes, and "  \
    "the other jobs on the network, differ. topoaware trial makes one."

enum ta_run_cell {
    TA_CELL_WHEN,
    TA_CELL_STEP,
    TA_CELL_SIZE,
    TA_CELL_ORDER, /* a trial has only the cells before this */
    TA_CELL_ELAPSED,
    TA_CELL_IN_MPI,
    TA_CELL_SAVING,
    TA_CELL_FIT,
    TA_RUN_CELLS,
};

struct ta_run_row {
    char cell[TA_RUN_CELLS][32];
    unsigned cells;
    char remark[256]; /* one line, or "" */
};

/* An entry as a row of a table. NULL gives the titles. */
struct ta_run_row ta_runs_row(const struct ta_journal_entry *entry);

/* The file in the journal's folder that has a run's traffic, if it is kept. */
bool ta_runs_recording(const char *folder, const struct ta_journal_entry *run,
                       char path[PATH_MAX]);

/* The application's name, its table and its recordings. The journal is not
 * empty. */
void ta_runs_text(const char *folder, const struct ta_journal *journal,
                  struct ta_buffer *out);

/* Add a run or a trial as an object, or null for NULL. */
void ta_runs_json(struct ta_json *json, const char *key, const char *folder,
                  const struct ta_journal_entry *entry);

/* What the journals hold of one step. Start from all zeros, and clear the
 * journal afterwards. */
struct ta_past {
    char folder[PATH_MAX];
    struct ta_journal journal; /* its application's; empty if none has it */
    const struct ta_journal_entry *run; /* or NULL */
    /* The last trial of its order on its nodes, else the last on as many ranks,
     * else NULL. */
    const struct ta_journal_entry *trial;
    bool tried; /* it is the former */
};

/* A journal that cannot be read is passed over. */
void ta_past_find(const char *home, const struct ta_step_entry *step,
                  const struct ta_step_record *record, struct ta_past *past);

#endif
