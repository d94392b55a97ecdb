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
    bool open_to_all; /* for writing */
    uid_t owner;      /* of such a folder */
    char path[PATH_MAX];
};

bool ta_folders_next(struct ta_folders *at);

/* The folder that is written for a scope, and the mode of its profiles. */
int ta_folder_of_scope(enum ta_scope scope, struct ta_folders *folder,
                       struct ta_error *err);
mode_t ta_folder_file_mode(const struct ta_folders *folder);

/* Make the folder and its index. Gives the descriptor to flock(), or -1. */
int ta_folder_open_lock(const struct ta_folders *folder, struct ta_error *err);

int ta_store_join(char path[PATH_MAX], const char *folder, const char *file,
                  struct ta_error *err);

/* Describe the file of that name in folder. False if it is no profile's. */
bool ta_store_entry_of(const struct ta_folders *folder, const char *file,
                       struct ta_store_entry *entry);

/* False for what a stranger may have put in a folder that is open to all. */
bool ta_store_trusts(const struct ta_folders *folder, const char *path);

/* As ta_store_each(), in one folder. */
int ta_store_scan(const struct ta_folders *folder, const char *spec,
                  ta_store_visit *visit, void *context, struct ta_error *err);

/* The index lists a folder's profiles by what they are for, and which files it
 * covers. It only saves time: each header is checked, and after a change by
 * other hands so are the files that it lacks. Writers hold the lock. */
bool ta_index_is_fresh(const struct ta_folders *folder);
/* False unless it now covers every file. */
bool ta_index_rebuild(const struct ta_folders *folder);
int ta_index_add(const struct ta_folders *folder, const char *file, ino_t inode,
                 const struct ta_about *about);
/* Declare that the index covers the folder as it now is. */
void ta_index_seal(const struct ta_folders *folder);

#endif
