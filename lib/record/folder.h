/* folder.h - where a recording lives until it is registered: a folder of its
 * own under "recordings" in the user's store, which every node can reach. */
#ifndef TA_RECORD_FOLDER_H
#define TA_RECORD_FOLDER_H

#include <limits.h>

#include "lib/profile/profile.h"

/* Make a folder for a recording called name, and give its absolute path.
 * command is what each task is started with, and start the folder in which it
 * is; either may be NULL. */
int ta_recording_create(const char *name, char *const *command,
                        const char *start, char folder[PATH_MAX],
                        struct ta_error *err);

/* Fail unless the folder has such a name. In any other, files that end in .dump
 * are the user's own, and must not be removed. */
int ta_recording_check(const char *folder, struct ta_error *err);

/* The folder of that name whose files were made last, or TA_ENOTFOUND. */
int ta_recording_find(const char *name, char folder[PATH_MAX],
                      struct ta_error *err);

/* Make the profile; see collector.h. missing and first_missing are as
 * ta_collector_missing() gives them. */
struct ta_recording {
    struct ta_profile *profile; /* the caller's to destroy */
    uint32_t missing;
    uint32_t first_missing;
};

int ta_recording_read(const char *folder, struct ta_recording *recording,
                      struct ta_warnings *warnings, struct ta_error *err);

/* Fail if a rank is missing. */
int ta_recording_check_whole(const struct ta_recording *recording,
                             struct ta_error *err);

/* What the sample of a checked run tells; see collector.h. */
int ta_recording_read_sample(const char *folder, struct ta_about *about,
                             struct ta_error *err);

/* Might the folder hold what a rank has saved? */
bool ta_recording_has_counts(const char *folder);

/* Remove the recorder's files, and the folder if it held no others. */
void ta_recording_remove(const char *folder);

#endif
