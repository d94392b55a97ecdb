#include "lib/profile/store.h"

#include <dirent.h>
#include <errno.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/names.h"
#include "lib/profile/store_private.h"

#define SITE_FOLDER TA_SYSCONFDIR "/topoaware/profiles"
#define SHIPPED_FOLDER TA_PKGDATADIR "/profiles"
/* A name and its suffix must fit in a file's name. */
#define MAX_NAME_BYTES 200

const char *ta_scope_name(enum ta_scope scope)
{
    static const char *const names[] = {"user", "project", "site", "shipped"};

    return names[scope];
}

int ta_store_join(char path[PATH_MAX], const char *folder, const char *file,
                  struct ta_error *err)
{
    if (snprintf(path, PATH_MAX, "%s/%s", folder, file) < PATH_MAX)
        return 0;
    return TA_FAIL(err, TA_ELIMIT, "%.200s...: the path is too long", folder);
}

static const char *setting(const char *name)
{
    const char *value = getenv(name);

    return value && *value ? value : NULL;
}

int ta_store_home(char path[PATH_MAX], struct ta_error *err)
{
    const char *own = setting("TOPOAWARE_HOME");
    const char *data = setting("XDG_DATA_HOME");
    const char *home = setting("HOME");
    struct passwd account;
    struct passwd *found = NULL;
    char room[16384];

    if (own && snprintf(path, PATH_MAX, "%s", own) >= PATH_MAX)
        return TA_FAIL(err, TA_ELIMIT, "TOPOAWARE_HOME is too long");
    if (own)
        return 0;
    /* The XDG specification has relative paths ignored. */
    if (data && *data == '/')
        return ta_store_join(path, data, "topoaware", err);
    if (!home && !getpwuid_r(getuid(), &account, room, sizeof(room), &found) &&
        found)
        home = found->pw_dir;
    if (!home)
        return TA_FAIL(err, TA_ENOTFOUND,
                       "no home folder; set HOME or TOPOAWARE_HOME");
    return ta_store_join(path, home, ".local/share/topoaware", err);
}

int ta_store_check_name(const char *name, struct ta_error *err)
{
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyz0123456789"
                                  "ABCDEFGHIJKLMNOPQRSTUVWXYZ_.+-";
    size_t size = strspn(name, allowed);

    if (size && !name[size] && size <= MAX_NAME_BYTES && !strchr(".+-", *name))
        return 0;
    return TA_FAIL(err, TA_EINPUT,
                   "'%.60s' cannot name a profile: use up to %d letters, "
                   "digits and _.+-, and start with a letter or a digit",
                   name, MAX_NAME_BYTES);
}

static void look_at_modes(struct ta_folders *at)
{
    char index[PATH_MAX];
    struct stat status;
    bool exists = !stat(at->path, &status) && S_ISDIR(status.st_mode);

    at->open_to_all = exists && status.st_mode & S_IWOTH;
    at->owner = exists ? status.st_uid : 0;
    if (!exists || at->next != TA_NEXT_LISTED || !(status.st_mode & S_IWGRP))
        return;
    if (!(status.st_mode & S_IROTH) ||
        (!ta_store_join(index, at->path, TA_INDEX_FOLDER, NULL) &&
         !stat(index, &status) && status.st_mode & S_IWGRP &&
         !(status.st_mode & S_IROTH)))
        at->scope = TA_SCOPE_PROJECT;
}

bool ta_folders_next(struct ta_folders *at)
{
    char home[PATH_MAX];

    if (at->next == TA_NEXT_USER) {
        at->next = TA_NEXT_LISTED;
        at->listed = setting("TOPOAWARE_PROFILE_PATH");
        at->scope = TA_SCOPE_USER;
        if (!ta_store_home(home, NULL) &&
            !ta_store_join(at->path, home, "profiles", NULL))
            return true;
    }
    if (at->next == TA_NEXT_NONE)
        return false;
    const char *path = at->listed ? at->listed + strspn(at->listed, ":") : "";
    size_t size = strcspn(path, ":");

    at->scope = at->next == TA_NEXT_SHIPPED ? TA_SCOPE_SHIPPED : TA_SCOPE_SITE;
    at->listed = path + size;
    if (size == 0) {
        path = at->next == TA_NEXT_SHIPPED ? SHIPPED_FOLDER : SITE_FOLDER;
        size = strlen(path);
        at->next++;
    }
    snprintf(at->path, sizeof(at->path), "%.*s", (int)size, path);
    look_at_modes(at);
    return true;
}

void ta_store_warn(struct ta_warnings *warnings)
{
    for (struct ta_folders folder = {0}; ta_folders_next(&folder);)
        if (folder.open_to_all)
            ta_warn(warnings,
                    "anyone can write to %s, so only profiles that you, its "
                    "owner or root put there are used",
                    folder.path);
}

/* Split NAME or NAME@N. Without a number, it is 0. */
static bool split(const char *spec, size_t size, struct ta_store_entry *entry)
{
    const char *mark = memchr(spec, '@', size);
    size_t digits = mark ? size - (size_t)(mark + 1 - spec) : 0;

    if (mark && (!digits || digits > 9 || mark[1] == '0' ||
                 strspn(mark + 1, "0123456789") != digits))
        return false;
    entry->number = mark ? (unsigned)strtoul(mark + 1, NULL, 10) : 0;
    snprintf(entry->name, sizeof(entry->name), "%.*s",
             (int)(mark ? (size_t)(mark - spec) : size), spec);
    return !ta_store_check_name(entry->name, NULL);
}

bool ta_store_entry_of(const struct ta_folders *folder, const char *file,
                       struct ta_store_entry *entry)
{
    const char *suffix = strrchr(file, '.');

    if (!suffix || !split(file, (size_t)(suffix - file), entry) ||
        entry->number == 1)
        return false;
    entry->scope = folder->scope;
    entry->inode = 0;
    entry->replaced = entry->number && strcmp(suffix, ".replaced") == 0;
    entry->stored = entry->replaced || strcmp(suffix, ".profile") == 0;
    if (!entry->stored && (entry->number || strcmp(suffix, ".yaml") != 0))
        return false;
    entry->number += !entry->number;
    snprintf(entry->label, sizeof(entry->label), "%.200s@%u", entry->name,
             entry->number);
    return !ta_store_join(entry->path, folder->path, file, NULL);
}

bool ta_store_trusts(const struct ta_folders *folder, const char *path)
{
    struct stat file;

    return !folder->open_to_all ||
           (!lstat(path, &file) && S_ISREG(file.st_mode) &&
            !(file.st_mode & S_IWOTH) &&
            (file.st_uid == 0 || file.st_uid == geteuid() ||
             file.st_uid == folder->owner));
}

int ta_store_scan(const struct ta_folders *folder, const char *spec,
                  ta_store_visit *visit, void *context, struct ta_error *err)
{
    struct ta_store_entry wanted;
    struct ta_store_entry entry;
    struct dirent **files;
    int status = 0;

    if (spec && !split(spec, strlen(spec), &wanted))
        return 0;
    int count = scandir(folder->path, &files, NULL, versionsort);

    if (count < 0)
        return errno == ENOENT || errno == ENOTDIR ||
                       (errno == EACCES && folder->scope != TA_SCOPE_USER)
                   ? 0
                   : TA_FAIL_SYSTEM(err, "%s", folder->path);
    for (int i = 0; i < count; i++) {
        if (!status && files[i]->d_type != DT_DIR &&
            ta_store_entry_of(folder, files[i]->d_name, &entry) &&
            (!spec || (strcmp(entry.name, wanted.name) == 0 &&
                       (!wanted.number || entry.number == wanted.number))) &&
            ta_store_trusts(folder, entry.path)) {
            entry.inode = files[i]->d_ino;
            status = visit(context, &entry, err);
        }
        free(files[i]);
    }
    free(files);
    return status;
}

struct walk {
    ta_store_visit *visit;
    void *context;
    bool replaced_too;
    struct ta_names *seen;
    uint32_t earlier; /* the names of the folders before this one */
};

static int visit_unless_hidden(void *context,
                               const struct ta_store_entry *entry,
                               struct ta_error *err)
{
    struct walk *walk = context;
    size_t size = strlen(entry->name);
    uint32_t number = ta_names_find(walk->seen, entry->name, size);

    if ((entry->replaced && !walk->replaced_too) ||
        (number != TA_NO_NAME && (number < walk->earlier || !entry->stored)))
        return 0;
    if (number == TA_NO_NAME && !entry->replaced &&
        ta_names_add(walk->seen, entry->name, size, &number, err))
        return -1;
    return walk->visit(walk->context, entry, err);
}

int ta_store_each(const char *spec, bool replaced_too, ta_store_visit *visit,
                  void *context, struct ta_error *err)
{
    struct walk walk = {visit, context, replaced_too, ta_names_create(err), 0};
    struct ta_folders folder = {0};
    int status = walk.seen ? 0 : -1;

    while (!status && !(spec && walk.earlier) && ta_folders_next(&folder)) {
        status = ta_store_scan(&folder, spec, visit_unless_hidden, &walk, err);
        walk.earlier = ta_names_count(walk.seen);
    }
    ta_names_destroy(walk.seen);
    return status;
}

int ta_store_each_in(enum ta_scope scope, ta_store_visit *visit, void *context,
                     struct ta_error *err)
{
    struct ta_folders folder;

    if (ta_folder_of_scope(scope, &folder, err))
        return -1;
    if (access(folder.path, R_OK | X_OK))
        return TA_FAIL_SYSTEM(err, "%s", folder.path);
    return ta_store_scan(&folder, NULL, visit, context, err);
}

static int keep_first(void *context, const struct ta_store_entry *entry,
                      struct ta_error *err)
{
    struct ta_store_entry *kept = context;

    (void)err;
    if (!kept->number)
        *kept = *entry;
    return 0;
}

int ta_store_find(const char *spec, struct ta_store_entry *entry,
                  struct ta_error *err)
{
    entry->number = 0;
    if (ta_store_each(spec, strchr(spec, '@'), keep_first, entry, err))
        return -1;
    return entry->number
               ? 0
               : TA_FAIL(err, TA_ENOTFOUND,
                         "no profile is registered as '%.200s'", spec);
}
