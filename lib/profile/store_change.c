/* Adding to the store, and taking from it. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/application/application.h"
#include "lib/base/alloc.h"
#include "lib/base/file.h"
#include "lib/profile/store_private.h"

/* A folder that is being changed. Start with lock at -1. */
struct change {
    struct ta_folders folder;
    char index[PATH_MAX];
    int lock;
    bool indexed;
    const char *name;
    const struct ta_profile *profile;
    bool force;
    unsigned highest; /* of the name's numbers */
    bool has_first;   /* NAME.profile is taken */
    unsigned *rivals; /* the numbers of the profiles that give way */
    size_t count;
    size_t capacity;
};

static int begin(struct change *change, enum ta_scope scope,
                 struct ta_error *err)
{
    if (ta_folder_of_scope(scope, &change->folder, err) ||
        ta_store_join(change->index, change->folder.path, TA_INDEX_FOLDER, err))
        return -1;
    change->lock = ta_folder_open_lock(&change->folder, err);
    if (change->lock < 0)
        return -1;
    /* Some file systems have no locks. There too, link() overwrites nothing,
     * but the index could miss a file. */
    change->indexed = !TEMP_FAILURE_RETRY(flock(change->lock, LOCK_EX)) &&
                      !change->folder.open_to_all &&
                      (ta_index_is_fresh(&change->folder) ||
                       ta_index_rebuild(&change->folder));
    return 0;
}

static int end(struct change *change, int status)
{
    if (change->indexed)
        ta_index_seal(&change->folder);
    if (change->lock >= 0)
        close(change->lock);
    free(change->rivals);
    return status ? -1 : 0;
}

static bool same_input(const struct ta_about *a, const struct ta_about *b)
{
    if (a->has_arguments && b->has_arguments)
        return strcmp(a->arguments, b->arguments) == 0;
    return !a->arguments_check || !b->arguments_check ||
           a->arguments_check == b->arguments_check;
}

static int weigh_rival(void *context, const struct ta_store_entry *entry,
                       struct ta_error *err)
{
    struct change *change = context;
    const struct ta_profile *profile = change->profile;
    struct ta_header old;

    if (entry->number > change->highest)
        change->highest = entry->number;
    if (!entry->stored || entry->replaced)
        return 0;
    change->has_first |= entry->number == 1;
    /* A damaged profile gives way to any. */
    if (!ta_stored_read_header(entry->path, &old, NULL)) {
        bool worse =
            ta_about_is_good(&old.about) && !ta_about_is_good(&profile->about);

        if ((profile->ranks && old.ranks != profile->ranks) ||
            !ta_about_same_program(&old.about, &profile->about) ||
            (!worse && !same_input(&old.about, &profile->about)))
            return 0;
        if (worse && !change->force)
            return TA_FAIL(err, TA_EINPUT,
                           "the job %s, and a complete profile has that name",
                           profile->about.partial ? "did not finish"
                                                  : "failed");
    }
    if (ta_grow(&change->rivals, &change->capacity, change->count + 1,
                sizeof(*change->rivals), err))
        return -1;
    change->rivals[change->count++] = entry->number;
    return 0;
}

static int locate(char path[PATH_MAX], const struct change *change,
                  unsigned number, bool replaced, struct ta_error *err)
{
    char file[NAME_MAX + 1];

    if (number == 1)
        snprintf(file, sizeof(file), "%s.profile", change->name);
    else
        snprintf(file, sizeof(file), "%s@%u.%s", change->name, number,
                 replaced ? "replaced" : "profile");
    return ta_store_join(path, change->folder.path, file, err);
}

/* Give a file the name's next free number as well. */
static int claim(struct change *change, const char *from, bool replaced,
                 char path[PATH_MAX], struct ta_error *err)
{
    bool first = !replaced && !change->has_first;

    change->highest += !change->highest;
    for (;; first = false) {
        if (locate(path, change, first ? 1 : ++change->highest, replaced, err))
            return -1;
        /* Linux refuses a link to another user's file. */
        if (!link(from, path) || (errno == EPERM && !rename(from, path)))
            return 0;
        if (errno != EEXIST)
            return TA_FAIL_SYSTEM(err, "cannot write %s", path);
    }
}

/* Any member may restore what was replaced, unless it has a command line. */
static bool is_for_the_group(const struct change *change, const char *path)
{
    struct ta_header header;

    return change->folder.scope == TA_SCOPE_PROJECT &&
           !ta_stored_read_header(path, &header, NULL) &&
           !header.about.has_arguments;
}

/* The name is never without a profile, and no profile without a file. */
static int put_in_place(struct change *change, const char *fresh,
                        char path[PATH_MAX], struct ta_error *err)
{
    char kept[PATH_MAX];

    if (!change->count)
        return claim(change, fresh, false, path, err);
    for (size_t i = change->count; i--;) {
        if (locate(path, change, change->rivals[i], false, err) ||
            claim(change, path, true, kept, err))
            return -1;
        if (i ? unlink(path) && errno != ENOENT : rename(fresh, path))
            return TA_FAIL_SYSTEM(err, "cannot replace %s", path);
        if (!is_for_the_group(change, kept))
            chmod(kept, 0600);
    }
    return 0;
}

static int write_profile(struct change *change, struct ta_error *err)
{
    struct ta_buffer bytes = {0};
    char fresh[PATH_MAX];
    char path[PATH_MAX];
    struct stat status;

    if (ta_store_join(fresh, change->index, "new.XXXXXX", err))
        return -1;
    int fd = mkostemp(fresh, O_CLOEXEC);

    if (fd < 0)
        return TA_FAIL_SYSTEM(err, "cannot write in %s", change->folder.path);
    close(fd);
    bool failed = ta_stored_encode(change->profile, &bytes, err) ||
                  ta_file_replace(fresh, bytes.data, bytes.size,
                                  ta_folder_file_mode(&change->folder), err) ||
                  put_in_place(change, fresh, path, err);

    unlink(fresh);
    ta_buffer_clear(&bytes);
    if (failed || stat(path, &status) ||
        ta_index_add(&change->folder, basename(path), status.st_ino,
                     &change->profile->about))
        change->indexed = false;
    return failed ? -1 : 0;
}

int ta_store_add(enum ta_scope scope, const char *name,
                 const struct ta_profile *profile, bool force,
                 struct ta_replaced *replaced, struct ta_error *err)
{
    struct ta_profile copy = *profile;
    struct change change = {
        .lock = -1, .name = name, .profile = &copy, .force = force};

    if (scope != TA_SCOPE_USER)
        ta_about_conceal(&copy.about);
    int status =
        ta_store_check_name(name, err) || begin(&change, scope, err) ||
        ta_store_scan(&change.folder, name, weigh_rival, &change, err) ||
        write_profile(&change, err);

    if (replaced)
        *replaced = (struct ta_replaced){change.count, change.highest};
    return end(&change, status);
}

struct removal {
    uint32_t ranks;
    size_t count;
};

static int remove_file(void *context, const struct ta_store_entry *entry,
                       struct ta_error *err)
{
    struct removal *removal = context;
    struct ta_header header;

    if (removal->ranks && (ta_stored_read_header(entry->path, &header, NULL) ||
                           header.ranks != removal->ranks))
        return 0;
    removal->count++;
    return unlink(entry->path)
               ? TA_FAIL_SYSTEM(err, "cannot remove %s", entry->path)
               : 0;
}

static int keep_newest(void *context, const struct ta_store_entry *entry,
                       struct ta_error *err)
{
    struct ta_store_entry *kept = context;

    (void)err;
    if (!kept->number || entry->replaced > kept->replaced ||
        (entry->replaced == kept->replaced && entry->number > kept->number))
        *kept = *entry;
    return 0;
}

/* One of spec's files in the scope's own folder, the last replaced if any. */
static int find_own(enum ta_scope scope, const char *spec,
                    struct ta_store_entry *entry, struct ta_error *err)
{
    struct ta_folders folder;

    *entry = (struct ta_store_entry){0};
    if (ta_folder_of_scope(scope, &folder, err) ||
        ta_store_scan(&folder, spec, keep_newest, entry, err))
        return -1;
    if (entry->number)
        return 0;
    if (access(folder.path, R_OK | X_OK) && errno == EACCES)
        return TA_FAIL_SYSTEM(err, "%s", folder.path);
    if (ta_store_find(spec, entry, err))
        return -1;
    return TA_FAIL(err, TA_ENOTFOUND, "'%s' is not in %s: it is a %s profile",
                   spec, folder.path, ta_scope_name(entry->scope));
}

int ta_store_remove(enum ta_scope scope, const char *spec, uint32_t ranks,
                    struct ta_error *err)
{
    struct change change = {.lock = -1};
    struct removal removal = {.ranks = ranks};
    struct ta_store_entry entry;
    int status =
        find_own(scope, spec, &entry, err) || begin(&change, scope, err) ||
        ta_store_scan(&change.folder, spec, remove_file, &removal, err);

    if (!status && !removal.count)
        status = TA_FAIL(err, TA_ENOTFOUND, "%s has no profile for %u ranks",
                         spec, ranks);
    return end(&change, status);
}

int ta_store_restore(enum ta_scope scope, const char *spec,
                     struct ta_replaced *replaced, struct ta_error *err)
{
    struct ta_store_entry entry;
    struct ta_buffer bytes = {0};
    struct ta_profile *profile = NULL;

    if (find_own(scope, spec, &entry, err))
        return -1;
    if (!entry.replaced)
        return TA_FAIL(err, TA_ENOTFOUND, "%s has not been replaced", spec);
    if (!ta_file_read(entry.path, TA_MAX_FILE_BYTES, &bytes, err))
        profile = ta_stored_decode(bytes.data, bytes.size, err);
    int status =
        !profile ||
        ta_store_add(scope, entry.name, profile, true, replaced, err) ||
        ta_store_remove(scope, entry.label, 0, err);

    ta_profile_destroy(profile);
    ta_buffer_clear(&bytes);
    return status ? -1 : 0;
}
