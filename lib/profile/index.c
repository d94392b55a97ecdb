#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "lib/application/application.h"
#include "lib/base/file.h"
#include "lib/base/names.h"
#include "lib/profile/store_private.h"

#define SEAL TA_INDEX_FOLDER "/seal"
#define MAX_KEYS (4 + TA_MAX_COMMAND_NAMES)
#define MAX_LIST_BYTES 16777216

struct keys {
    struct ta_hash at[MAX_KEYS];
    unsigned count;
};

static void add_key(struct keys *keys, struct ta_hash key)
{
    if (ta_identity_equal(&key, &key))
        keys->at[keys->count++] = key;
}

static void add_name(struct keys *keys, const char *name)
{
    if (*name)
        add_key(keys, ta_hash_of(name, strlen(name)));
}

static struct keys keys_of(const struct ta_about *about)
{
    struct keys keys = {0};

    add_key(&keys, about->identity.place);
    add_key(&keys, about->identity.content);
    add_key(&keys, about->identity.launch);
    if (!about->identified)
        add_name(&keys, about->executable);
    return keys;
}

static int locate(char path[PATH_MAX], const struct ta_folders *folder,
                  const struct ta_hash *key, struct ta_error *err)
{
    char text[TA_HASH_TEXT_BYTES];
    char file[sizeof(TA_INDEX_FOLDER) + TA_HASH_TEXT_BYTES];

    ta_hash_text(key, text);
    snprintf(file, sizeof(file), TA_INDEX_FOLDER "/%.32s", text);
    return ta_store_join(path, folder->path, file, err);
}

bool ta_index_is_fresh(const struct ta_folders *folder)
{
    char path[PATH_MAX];
    struct stat seal;
    struct stat own;

    return !ta_store_join(path, folder->path, SEAL, NULL) &&
           !stat(path, &seal) && !stat(folder->path, &own) &&
           seal.st_mtim.tv_sec == own.st_mtim.tv_sec &&
           seal.st_mtim.tv_nsec == own.st_mtim.tv_nsec;
}

/* The folder's time is set back, so that a change within the same tick of the
 * file system's clock still shows. */
void ta_index_seal(const struct ta_folders *folder)
{
    char path[PATH_MAX];
    struct stat own;

    if (ta_store_join(path, folder->path, SEAL, NULL) ||
        stat(folder->path, &own) || ta_file_replace(path, "", 0, 0644, NULL))
        return;
    struct timespec times[2] = {own.st_atim, own.st_mtim};

    times[1].tv_sec -= 2;
    if (utimensat(AT_FDCWD, folder->path, times, 0))
        times[1] = own.st_mtim;
    utimensat(AT_FDCWD, path, times, 0);
}

/* A list has one file name a line, after a newline that ends any torn one. */
static int list_file(const char *path, mode_t mode, const char *file,
                     struct ta_error *err)
{
    struct ta_buffer list = {0};
    char line[NAME_MAX + 3];
    int size = snprintf(line, sizeof(line), "\n%s\n", file);
    int fd = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, mode);

    if (fd < 0)
        return TA_FAIL_SYSTEM(err, "cannot write %s", path);
    int status = ta_file_read_fd(fd, path, MAX_LIST_BYTES, &list, err);

    if (!status && !list.size)
        fchmod(fd, mode);
    if (!status && !(list.size && strstr(list.data, line)) &&
        ta_file_write_all(fd, line, (size_t)size))
        status = TA_FAIL_SYSTEM(err, "cannot write %s", path);
    if (close(fd) && !status)
        status = TA_FAIL_SYSTEM(err, "cannot write %s", path);
    ta_buffer_clear(&list);
    return status;
}

int ta_index_add(const struct ta_folders *folder, const char *file,
                 const struct ta_about *about, struct ta_error *err)
{
    struct keys keys = keys_of(about);
    char path[PATH_MAX];
    struct stat own;

    if (stat(folder->path, &own))
        return TA_FAIL_SYSTEM(err, "%s", folder->path);
    for (unsigned i = 0; i < keys.count; i++)
        if (locate(path, folder, &keys.at[i], err) ||
            list_file(path, own.st_mode & 0666, file, err))
            return -1;
    return 0;
}

static int add_entry(void *folder, const struct ta_store_entry *entry,
                     struct ta_error *err)
{
    struct ta_header header;

    if (entry->replaced || !entry->stored ||
        ta_stored_read_header(entry->path, &header, NULL))
        return 0;
    return ta_index_add(folder, basename(entry->path), &header.about, err);
}

int ta_index_rebuild(const struct ta_folders *folder, struct ta_error *err)
{
    return ta_store_scan(folder, NULL, add_entry, (void *)folder, err);
}

static int look_up(const struct ta_folders *folder, const struct keys *keys,
                   ta_store_visit *visit, void *context, struct ta_error *err)
{
    struct ta_names *seen = ta_names_create(err);
    struct ta_buffer lists = {0};
    struct ta_store_entry entry;
    char path[PATH_MAX];
    int status = seen ? 0 : -1;
    uint32_t number;

    for (unsigned i = 0; i < keys->count; i++)
        if (!locate(path, folder, &keys->at[i], NULL))
            ta_file_read(path, MAX_LIST_BYTES, &lists, NULL);
    for (char *rest = lists.data, *file;
         !status && (file = strsep(&rest, "\n"));)
        if (ta_store_entry_of(folder, file, &entry) &&
            ta_names_find(seen, file, strlen(file)) == TA_NO_NAME)
            status = ta_names_add(seen, file, strlen(file), &number, err) ||
                     visit(context, &entry, err);
    ta_buffer_clear(&lists);
    ta_names_destroy(seen);
    return status ? -1 : 0;
}

int ta_store_each_for(const struct ta_command *command, ta_store_visit *visit,
                      void *context, struct ta_error *err)
{
    struct keys keys = keys_of(&command->application);
    struct ta_folders folder = {0};
    int status = 0;

    for (unsigned i = 0; i < command->name_count; i++)
        add_name(&keys, command->names[i]);
    while (!status && ta_folders_next(&folder))
        status = ta_index_is_fresh(&folder)
                     ? look_up(&folder, &keys, visit, context, err)
                     : ta_store_scan(&folder, NULL, visit, context, err);
    return status;
}
