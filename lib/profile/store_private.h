/* store_private.h - what the files of the store share. */
#ifndef TA_PROFILE_STORE_PRIVATE_H
#define TA_PROFILE_STORE_PRIVATE_H

#include "lib/profile/store.h"

#define TA_INDEX_FOLDER ".index"

/* The folders in the order of search. Start from all zeros. */
struct ta_folders {
    enum {
        TA_NEXT_USER,
        TA_NEXT_LISTED,
        TA_NEXT_SHIPPED,
        TA_NEXT_NONE
    } next;
    const char *listed; /* the rest of $TOPOAWARE_PROFILE_PATH */
    enum ta_scope scope;
    char path[PATH_MAX];
};

bool ta_folders_next(struct ta_folders *at);

int ta_store_join(char path[PATH_MAX], const char *folder, const char *file,
                  struct ta_error *err);

/* Describe the file of that name in folder. False if it is no profile's. */
bool ta_store_entry_of(const struct ta_folders *folder, const char *file,
                       struct ta_store_entry *entry);

/* As ta_store_each(), in one folder. */
int ta_store_scan(const struct ta_folders *folder, const char *spec,
                  ta_store_visit *visit, void *context, struct ta_error *err);

/* The index lists a folder's profiles by what they are for. It only saves time:
 * each header is checked, and after a change by other hands the whole folder is
 * read until the next writer has made the index anew. Writers hold the lock. */
bool ta_index_is_fresh(const struct ta_folders *folder);
int ta_index_rebuild(const struct ta_folders *folder, struct ta_error *err);
int ta_index_add(const struct ta_folders *folder, const char *file,
                 const struct ta_about *about, struct ta_error *err);
/* Declare that the index covers the folder as it now is. */
void ta_index_seal(const struct ta_folders *folder);

#endif
