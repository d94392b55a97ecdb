#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "lib/application/application.h"
#include "lib/base/file.h"
#include "lib/base/names.h"
#include "lib/profile/store_private.h"

#define SEAL TA_INDEX_FOLDER "/seal"
#define COVERED TA_INDEX_FOLDER "/covered"
/* A search reads this many files that the index lacks, and leaves it so. */
#define FEW_STRAYS 4
#define MAX_KEYS (4 + TA_MAX_COMMAND_NAMES)
#define MAX_LIST_BYTES 16777216
#define ENTRY_BYTES (NAME_MAX + 32)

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
        stat(folder->path, &own) ||
        ta_file_replace(path, "", 0, ta_folder_file_mode(folder), NULL))
        return;
    struct timespec times[2] = {own.st_atim, own.st_mtim};

    times[1].tv_sec -= 2;
    if (utimensat(AT_FDCWD, folder->path, times, 0))
        times[1] = own.st_mtim;
    utimensat(AT_FDCWD, path, times, 0);
}

/* A list has one entry a line, after a newline that ends any torn one. Others
 * may write a shared index, so a link in it could lead to the user's files. */
static int append(const struct ta_folders *folder, const char *path,
                  const char *entry, bool unless_there)
{
    struct ta_buffer list = {0};
    struct stat own;
    char line[ENTRY_BYTES + 2];
    int size = snprintf(line, sizeof(line), "\n%s\n", entry);
    int fd =
        open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0600);

    if (fd < 0)
        return -1;
    if (!fstat(fd, &own) && !own.st_size && !stat(folder->path, &own))
        fchmod(fd,
               own.st_mode & (folder->scope == TA_SCOPE_PROJECT ? 0660 : 0666));
    bool failed = (unless_there &&
                   ta_file_read_fd(fd, path, MAX_LIST_BYTES, &list, NULL)) ||
                  (!(list.size && strstr(list.data, line)) &&
                   ta_file_write_all(fd, line, (size_t)size));

    ta_buffer_clear(&list);
    return close(fd) || failed ? -1 : 0;
}

/* The inode tells a file from one that was moved over it. */
static size_t name_file(char entry[ENTRY_BYTES], const char *file, ino_t inode)
{
    return (size_t)snprintf(entry, ENTRY_BYTES, "%s %ju", file,
                            (uintmax_t)inode);
}

int ta_index_add(const struct ta_folders *folder, const char *file, ino_t inode,
                 const struct ta_about *about)
{
    struct keys keys = keys_of(about);
    char path[PATH_MAX];
    char entry[ENTRY_BYTES];

    for (unsigned i = 0; i < keys.count; i++)
        if (locate(path, folder, &keys.at[i], NULL) ||
            append(folder, path, file, true))
            return -1;
    name_file(entry, file, inode);
    return ta_store_join(path, folder->path, COVERED, NULL)
               ? -1
               : append(folder, path, entry, false);
}

/* A pass over the files of a folder that the index lacks: the strays. */
struct pass {
    const struct ta_folders *folder;
    struct ta_names *covered; /* or NULL */
    bool adds;                /* them to the index, as far as it can */
    struct ta_buffer left;    /* a list of the others */
    size_t count;             /* of those */
};

static int meet(void *context, const struct ta_store_entry *entry,
                struct ta_error *err)
{
    struct pass *pass = context;
    const char *file = basename(entry->path);
    struct ta_header header;
    char name[ENTRY_BYTES];
    size_t size = name_file(name, file, entry->inode);

    if (entry->replaced || !entry->stored ||
        (pass->covered &&
         ta_names_find(pass->covered, name, size) != TA_NO_NAME) ||
        (pass->adds && !ta_stored_read_header(entry->path, &header, NULL) &&
         !ta_index_add(pass->folder, file, entry->inode, &header.about)))
        return 0;
    pass->count++;
    ta_buffer_printf(&pass->left, "%s\n", file);
    return ta_buffer_check(&pass->left, err);
}

/* A file that cannot be read may be another member's, or half copied. */
bool ta_index_rebuild(const struct ta_folders *folder)
{
    struct pass pass = {.folder = folder, .adds = true};
    char path[PATH_MAX];

    if (!ta_store_join(path, folder->path, COVERED, NULL))
        unlink(path);
    int status = ta_store_scan(folder, NULL, meet, &pass, NULL);

    ta_buffer_clear(&pass.left);
    return !status && !pass.count;
}

static struct ta_names *read_covered(const struct ta_folders *folder,
                                     struct ta_error *err)
{
    struct ta_names *covered = ta_names_create(err);
    struct ta_buffer list = {0};
    char path[PATH_MAX];
    uint32_t number;

    if (!folder->open_to_all &&
        !ta_store_join(path, folder->path, COVERED, NULL))
        ta_file_read(path, MAX_LIST_BYTES, &list, NULL);
    for (char *rest = list.data, *entry;
         covered && (entry = strsep(&rest, "\n"));)
        if (*entry &&
            ta_names_add(covered, entry, strlen(entry), &number, NULL))
            break;
    ta_buffer_clear(&list);
    return covered;
}

/* A search waits for no lock, and what it has indexed stays if it is ended. It
 * seals nothing: a file that took a removed one's name and inode would be
 * missed for good. */
static int find_strays(struct pass *pass, struct ta_error *err)
{
    const struct ta_folders *folder = pass->folder;

    pass->covered = read_covered(folder, err);
    if (!pass->covered || ta_store_scan(folder, NULL, meet, pass, err))
        return -1;
    int lock = pass->count > FEW_STRAYS && !folder->open_to_all
                   ? ta_folder_open_lock(folder, NULL)
                   : -1;
    int status = 0;

    if (lock < 0)
        return 0;
    pass->adds = !flock(lock, LOCK_EX | LOCK_NB);
    if (pass->adds) {
        ta_buffer_clear(&pass->left);
        status = ta_store_scan(folder, NULL, meet, pass, err);
    }
    close(lock);
    return status;
}

/* An index that anyone may write is not read. */
static int look_up(const struct ta_folders *folder, const struct keys *keys,
                   ta_store_visit *visit, void *context, struct ta_error *err)
{
    struct ta_names *seen = ta_names_create(err);
    struct pass pass = {.folder = folder};
    struct ta_store_entry entry;
    char path[PATH_MAX];
    bool fresh = !folder->open_to_all && ta_index_is_fresh(folder);
    int status = !seen || (!fresh && find_strays(&pass, err));
    bool listed =
        !status && (fresh || pass.adds || ta_names_count(pass.covered));
    uint32_t number;

    for (unsigned i = 0; listed && i < keys->count; i++)
        if (!locate(path, folder, &keys->at[i], NULL))
            ta_file_read(path, MAX_LIST_BYTES, &pass.left, NULL);
    for (char *rest = pass.left.data, *file;
         !status && (file = strsep(&rest, "\n"));)
        if (ta_store_entry_of(folder, file, &entry) &&
            ta_names_find(seen, file, strlen(file)) == TA_NO_NAME)
            status = ta_names_add(seen, file, strlen(file), &number, err) ||
                     visit(context, &entry, err);
    ta_buffer_clear(&pass.left);
    ta_names_destroy(pass.covered);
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
        status = look_up(&folder, &keys, visit, context, err);
    return status;
}
