/* store.h - registered profiles: files in the user's and the site's folders.
 *
 * A name is looked for in the user's folder, then in those that
 * $TOPOAWARE_PROFILE_PATH lists, SYSCONFDIR/topoaware/profiles and the shipped
 * profiles. The file is NAME.profile, or NAME.yaml for a pattern. */
#ifndef TA_PROFILE_STORE_H
#define TA_PROFILE_STORE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

#include "lib/profile/stored.h"

enum ta_scope {
    TA_SCOPE_USER,
    TA_SCOPE_SITE,
    TA_SCOPE_SHIPPED,
};

/* "user", "site" or "shipped". */
const char *ta_scope_name(enum ta_scope scope);

/* $TOPOAWARE_HOME, else $XDG_DATA_HOME/topoaware, else
 * ~/.local/share/topoaware. It may not exist yet. Profiles are in its folder
 * "profiles"; other parts keep folders of their own beside that. */
int ta_store_home(char path[PATH_MAX], struct ta_error *err);

/* Letters, digits and "_.+-", starting with a letter, a digit or '_'. */
int ta_store_check_name(const char *name, struct ta_error *err);

/* Register a profile, or replace the one of that name, in one atomic step.
 * A user's is private, and a site's readable by all. */
int ta_store_add(enum ta_scope scope, const char *name,
                 const struct ta_profile *profile, struct ta_error *err);

int ta_store_remove(enum ta_scope scope, const char *name,
                    struct ta_error *err);

struct ta_store_entry {
    char name[TA_MAX_NAME_BYTES + 1];
    char path[PATH_MAX];
    enum ta_scope scope;
    bool stored; /* for ta_stored_open(); otherwise a YAML pattern */
};

/* TA_ENOTFOUND if there is none. */
int ta_store_find(const char *name, struct ta_store_entry *entry,
                  struct ta_error *err);

/* Visit each name once, folder by folder and in order of name, until visit
 * fails. It opens no profile. */
int ta_store_each(int (*visit)(void *context,
                               const struct ta_store_entry *entry,
                               struct ta_error *err),
                  void *context, struct ta_error *err);

#endif
