/* store.h - registered profiles: files of the user, projects and the site.
 *
 * A name is looked for in the user's folder, then in those that
 * $TOPOAWARE_PROFILE_PATH lists, SYSCONFDIR/topoaware/profiles and the shipped
 * profiles. It holds a profile for each rank count, application and list of
 * arguments: NAME.profile, NAME@2.profile and so on, or NAME.yaml for a
 * pattern. What was replaced stays as NAME@N.replaced. Below, a spec is NAME
 * for all of them or NAME@N for one.
 *
 * A listed folder is a project's if its group may write it, and others cannot
 * read it or its index. To write as TA_SCOPE_SITE or TA_SCOPE_PROJECT is to
 * write the first folder after the user's, which the latter makes a project's.
 * Where anyone may write, only files of the user, root and the folder's owner
 * count. */
#ifndef TA_PROFILE_STORE_H
#define TA_PROFILE_STORE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include "lib/application/command.h"
#include "lib/profile/stored.h"

enum ta_scope {
    TA_SCOPE_USER,
    TA_SCOPE_PROJECT,
    TA_SCOPE_SITE,
    TA_SCOPE_SHIPPED,
};

/* "user", "project", "site" or "shipped". */
const char *ta_scope_name(enum ta_scope scope);

/* $TOPOAWARE_HOME, else $XDG_DATA_HOME/topoaware, else
 * ~/.local/share/topoaware. It may not exist yet. Profiles are in its folder
 * "profiles"; other parts keep folders of their own beside that. */
int ta_store_home(char path[PATH_MAX], struct ta_error *err);

/* Letters, digits and "_.+-", starting with a letter, a digit or '_'. */
int ta_store_check_name(const char *name, struct ta_error *err);

/* Warn of each folder that anyone may write. */
void ta_store_warn(struct ta_warnings *warnings);

/* Make the scope's folder, to learn early whether a profile could be added. */
int ta_store_prepare(enum ta_scope scope, struct ta_error *err);

struct ta_replaced {
    size_t count;
    unsigned number; /* under which the last of them is kept */
};

/* Register a profile in one atomic step. It replaces those of that name for
 * the same ranks, program and arguments. Without force, one from a bad run is
 * refused beside a good one for those ranks and that program. A user's is
 * private. Others can read the rest, which so have no command line.
 * replaced may be NULL. */
int ta_store_add(enum ta_scope scope, const char *name,
                 const struct ta_profile *profile, bool force,
                 struct ta_replaced *replaced, struct ta_error *err);

/* Add again a profile that was replaced: for a plain name, the last one. */
int ta_store_restore(enum ta_scope scope, const char *spec,
                     struct ta_replaced *replaced, struct ta_error *err);

/* Remove all that spec holds for ranks, or with 0 for any. */
int ta_store_remove(enum ta_scope scope, const char *spec, uint32_t ranks,
                    struct ta_error *err);

struct ta_store_entry {
    char name[TA_MAX_NAME_BYTES + 1];
    char label[TA_MAX_NAME_BYTES + 1]; /* NAME@N */
    unsigned number;
    char path[PATH_MAX];
    ino_t inode; /* 0 if it was found through an index */
    enum ta_scope scope;
    bool stored; /* for ta_stored_open(); otherwise a YAML pattern */
    bool replaced;
};

/* Any one of spec's profiles, or TA_ENOTFOUND; choice.h picks the best. */
int ta_store_find(const char *spec, struct ta_store_entry *entry,
                  struct ta_error *err);

typedef int ta_store_visit(void *context, const struct ta_store_entry *entry,
                           struct ta_error *err);

/* Visit the profiles of spec, or with NULL all, in order of folder and name,
 * until visit fails. A name hides the same one in later folders. It opens no
 * profile. */
int ta_store_each(const char *spec, bool replaced_too, ta_store_visit *visit,
                  void *context, struct ta_error *err);

/* The same for all in the folder that is written for scope. */
int ta_store_each_in(enum ta_scope scope, ta_store_visit *visit, void *context,
                     struct ta_error *err);

/* Visit at least the files that may be for command, hidden ones too. That takes
 * a few file calls however many others there are. If many were copied in, it
 * reads them all, and indexes them if it may. */
int ta_store_each_for(const struct ta_command *command, ta_store_visit *visit,
                      void *context, struct ta_error *err);

#endif
