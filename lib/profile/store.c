#include "lib/profile/store.h"

#include <dirent.h>
#include <errno.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/base/names.h"

#define SITE_FOLDER TA_SYSCONFDIR "/topoaware/profiles"
#define SHIPPED_FOLDER TA_PKGDATADIR "/profiles"
#define STORED_SUFFIX ".profile"
#define PATTERN_SUFFIX ".yaml"
/* A name and its suffix must fit in a file's name. */
#define MAX_NAME_BYTES 200

const char *ta_scope_name(enum ta_scope scope)
{
    static const char *const names[] = {"user", "site", "shipped"};

    return names[scope];
}

static int join(char path[PATH_MAX], const char *folder, const char *name,
                const char *suffix, struct ta_error *err)
{
    if (snprintf(path, PATH_MAX, "%s/%s%s", folder, name, suffix) < PATH_MAX)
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
        return join(path, data, "topoaware", "", err);
    if (!home && !getpwuid_r(getuid(), &account, room, sizeof(room), &found) &&
        found)
        home = found->pw_dir;
    if (!home)
        return TA_FAIL(err, TA_ENOTFOUND,
                       "no home folder; set HOME or TOPOAWARE_HOME");
    return join(path, home, ".local/share/topoaware", "", err);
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

/* The folders in the order of search. Start from all zeros. */
struct folders {
    enum {
        NEXT_USER,
        NEXT_LISTED,
        NEXT_SHIPPED,
        NEXT_NONE
    } next;
    const char *listed; /* the rest of $TOPOAWARE_PROFILE_PATH */
    enum ta_scope scope;
    char path[PATH_MAX];
};

static bool next_folder(struct folders *at)
{
    char home[PATH_MAX];

    if (at->next == NEXT_USER) {
        at->next = NEXT_LISTED;
        at->listed = setting("TOPOAWARE_PROFILE_PATH");
        at->scope = TA_SCOPE_USER;
        if (!ta_store_home(home, NULL) &&
            !join(at->path, home, "profiles", "", NULL))
            return true;
    }
    if (at->next == NEXT_NONE)
        return false;
    const char *path = at->listed ? at->listed + strspn(at->listed, ":") : "";
    size_t size = strcspn(path, ":");

    at->scope = at->next == NEXT_SHIPPED ? TA_SCOPE_SHIPPED : TA_SCOPE_SITE;
    at->listed = path + size;
    if (size == 0) {
        path = at->next == NEXT_SHIPPED ? SHIPPED_FOLDER : SITE_FOLDER;
        size = strlen(path);
        at->next++;
    }
    snprintf(at->path, sizeof(at->path), "%.*s", (int)size, path);
    return true;
}

/* The first folder of a scope is the one that is written. */
static int own_folder(enum ta_scope scope, struct folders *folder,
                      struct ta_error *err)
{
    if (scope == TA_SCOPE_USER && ta_store_home(folder->path, err))
        return -1;
    while (scope != TA_SCOPE_SHIPPED && next_folder(folder))
        if (folder->scope == scope)
            return 0;
    return TA_FAIL(err, TA_EINPUT, "there is no folder to keep %s profiles in",
                   ta_scope_name(scope));
}

/* An administrator's umask must not hide the site's profiles. */
static int make_public_folders(const char *path, struct ta_error *err)
{
    char part[PATH_MAX];

    for (size_t end = 1; path[end - 1]; end++) {
        snprintf(part, sizeof(part), "%.*s", (int)end, path);
        if ((path[end] == '/' || !path[end]) && mkdir(part, 0755) == 0 &&
            chmod(part, 0755))
            return TA_FAIL_SYSTEM(err, "%s", part);
    }
    return ta_file_make_folders(path, 0755, err);
}

int ta_store_add(enum ta_scope scope, const char *name,
                 const struct ta_profile *profile, struct ta_error *err)
{
    bool private = scope == TA_SCOPE_USER;
    struct folders folder = {0};
    struct ta_buffer bytes = {0};
    char path[PATH_MAX];
    int status = -1;

    if (!ta_store_check_name(name, err) && !own_folder(scope, &folder, err) &&
        !join(path, folder.path, name, STORED_SUFFIX, err) &&
        !ta_stored_encode(profile, &bytes, err) &&
        !(private ? ta_file_make_folders(folder.path, 0700, err)
                  : make_public_folders(folder.path, err)))
        status = ta_file_replace(path, bytes.data, bytes.size,
                                 private ? 0600 : 0644, err);
    ta_buffer_clear(&bytes);
    return status;
}

static bool look_in(const struct folders *folder, const char *name,
                    struct ta_store_entry *entry)
{
    struct stat status;

    snprintf(entry->name, sizeof(entry->name), "%s", name);
    entry->scope = folder->scope;
    for (int stored = 1; stored >= 0; stored--) {
        entry->stored = stored;
        if (!join(entry->path, folder->path, name,
                  stored ? STORED_SUFFIX : PATTERN_SUFFIX, NULL) &&
            !stat(entry->path, &status) && !S_ISDIR(status.st_mode))
            return true;
    }
    return false;
}

int ta_store_find(const char *name, struct ta_store_entry *entry,
                  struct ta_error *err)
{
    struct folders folder = {0};

    while (!ta_store_check_name(name, NULL) && next_folder(&folder))
        if (look_in(&folder, name, entry))
            return 0;
    return TA_FAIL(err, TA_ENOTFOUND, "no profile is registered as '%.200s'",
                   name);
}

int ta_store_remove(enum ta_scope scope, const char *name, struct ta_error *err)
{
    struct folders folder = {0};
    struct ta_store_entry entry;

    if (ta_store_check_name(name, err) || own_folder(scope, &folder, err))
        return -1;
    if (look_in(&folder, name, &entry))
        return unlink(entry.path)
                   ? TA_FAIL_SYSTEM(err, "cannot remove %s", entry.path)
                   : 0;
    if (ta_store_find(name, &entry, err))
        return -1;
    return TA_FAIL(err, TA_ENOTFOUND, "'%s' is not in %s: it is a %s profile",
                   name, folder.path, ta_scope_name(entry.scope));
}

struct walk {
    int (*visit)(void *, const struct ta_store_entry *, struct ta_error *);
    void *context;
    struct folders folder;
    struct ta_names *seen;
};

static int visit_file(struct walk *walk, char *name, struct ta_error *err)
{
    char *suffix = strrchr(name, '.');
    struct ta_store_entry entry;
    uint32_t number;

    if (!suffix || (strcmp(suffix, STORED_SUFFIX) != 0 &&
                    strcmp(suffix, PATTERN_SUFFIX) != 0))
        return 0;
    *suffix = '\0';
    if (ta_store_check_name(name, NULL) ||
        ta_names_find(walk->seen, name, strlen(name)) != TA_NO_NAME ||
        !look_in(&walk->folder, name, &entry))
        return 0;
    if (ta_names_add(walk->seen, name, strlen(name), &number, err))
        return -1;
    return walk->visit(walk->context, &entry, err);
}

static int visit_folder(struct walk *walk, struct ta_error *err)
{
    struct dirent **files;
    int count = scandir(walk->folder.path, &files, NULL, versionsort);
    int status = 0;

    if (count < 0)
        return errno == ENOENT || errno == ENOTDIR ||
                       (errno == EACCES && walk->folder.scope != TA_SCOPE_USER)
                   ? 0
                   : TA_FAIL_SYSTEM(err, "%s", walk->folder.path);
    for (int i = 0; i < count; i++) {
        if (!status)
            status = visit_file(walk, files[i]->d_name, err);
        free(files[i]);
    }
    free(files);
    return status;
}

int ta_store_each(int (*visit)(void *context,
                               const struct ta_store_entry *entry,
                               struct ta_error *err),
                  void *context, struct ta_error *err)
{
    struct walk walk = {
        .visit = visit, .context = context, .seen = ta_names_create(err)};
    int status = walk.seen ? 0 : -1;

    while (!status && next_folder(&walk.folder))
        status = visit_folder(&walk, err);
    ta_names_destroy(walk.seen);
    return status;
}
