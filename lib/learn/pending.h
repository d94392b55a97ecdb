/* pending.h - a run that is not yet in its application's journal. It has a
 * folder beside that, which holds its plan and what its ranks save.
 * lib/record/settings.h says how the folder is named. */
#ifndef TA_LEARN_PENDING_H
#define TA_LEARN_PENDING_H

#include "lib/learn/lesson.h"
#include "lib/record/settings.h"

/* Runs of one size that are recorded at once. The rest of an array is checked
 * against what these teach. */
#define TA_MOST_RECORDED_AT_ONCE 4

/* All that is needed to settle the run, whoever does. */
struct ta_run_plan {
    enum ta_watch watch;
    struct ta_journal_entry entry;
    /* The recordings that it was launched with, and the shortest one's length.
     */
    uint64_t used[TA_LESSON_RECORDINGS];
    double shortest_s;
    /* The user's own, which is no file of the application's folder; or zeros.
     */
    uint64_t registered;
    struct ta_sketch registered_sketch;
};

/* Make the run's folder in the application's. It turns a recording into a check
 * if enough others are under way. The job is over by end_s, or 0 if unknown. */
int ta_pending_begin(const char *application, struct ta_run_plan *plan,
                     uint64_t end_s, char folder[PATH_MAX],
                     struct ta_error *err);

/* The launcher has ended: settle the run. applied is the verdict's. */
int ta_pending_end(const char *folder, unsigned status, double elapsed_s,
                   bool applied, struct ta_error *err);

/* Settle the runs that are over and that nobody is settling, as when the end of
 * a job killed whoever was. Recordings can take long. */
void ta_pending_catch_up(const char *application, bool recordings_too);

#endif
