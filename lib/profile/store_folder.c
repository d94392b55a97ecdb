/* A folder that is about to be written: its modes, and its lock. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/profile/store_private.h"

#define PROJECT_FOLDER_MODE (S_ISGID | 0770)

int ta_folder_of_scope(enum ta_scope scope, struct ta_folders *folder,
                       struct ta_error *err)
{
    *folder = (struct ta_folders){0};
    if (scope == TA_SCOPE_USER && ta_store_home(folder->path, err))
        return -1;
    while (scope != TA_SCOPE_SHIPPED && ta_folders_next(folder)) {
        if ((folder->scope == TA_SCOPE_USER) != (scope == TA_SCOPE_USER))
            continue;
        if (scope == TA_SCOPE_PROJECT && folder->next != TA_NEXT_LISTED)
            break;
        if (scope == TA_SCOPE_PROJECT && folder->open_to_all)
            return TA_FAIL(
                err, TA_EINPUT,
                "anyone can write to %s; for a project, run chmod o-rwx on it",
                folder->path);
        if (scope == TA_SCOPE_PROJECT)
            folder->scope = scope;
        return 0;
    }
    return TA_FAIL(err, TA_EINPUT, "there is no folder to keep %s profiles in",
                   ta_scope_name(scope));
}

/* Members write each other's files, or Linux would refuse them a link. */
mode_t ta_folder_file_mode(const struct ta_folders *folder)
{
    return folder->scope == TA_SCOPE_USER      ? 0600
           : folder->scope == TA_SCOPE_PROJECT ? 0660
                                               : 0644;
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

static bool is_empty(const char *path)
{
    DIR *folder = opendir(path);
    unsigned count = 0;

    if (!folder)
        return false;
    while (count <= 2 && readdir(folder))
        count++;
    closedir(folder);
    return count <= 2;
}

/* A new folder is for its parent's group, if the user may give it that. */
static int make_project_folder(const char *path, struct stat *status,
                               struct ta_error *err)
{
    char parent[PATH_MAX];

    if (!mkdir(path, 0700)) {
        if (!ta_store_join(parent, path, "..", NULL) && !stat(parent, status) &&
            chown(path, (uid_t)-1, status->st_gid) && errno != EPERM)
            return TA_FAIL_SYSTEM(err, "%s", path);
    } else if (errno != EEXIST) {
        return TA_FAIL_SYSTEM(err, "cannot make the folder %s", path);
    }
    if (stat(path, status))
        return TA_FAIL_SYSTEM(err, "%s", path);
    if (!S_ISDIR(status->st_mode))
        return TA_FAIL(err, TA_EINPUT, "%s is not a folder", path);
    if ((status->st_mode & (S_IRWXG | S_ISVTX)) == S_IRWXG)
        return 0;
    /* Opening a folder that holds something could give the rest away. */
    if (is_empty(path) && !chmod(path, PROJECT_FOLDER_MODE))
        return 0;
    return TA_FAIL(err, TA_EINPUT,
                   "its group cannot change %s; its owner can allow that with "
                   "chmod g+rwxs,-t",
                   path);
}

/* Whoever may add a profile may keep the index. Every file starts there, and
 * takes its group. Only its owner's changes succeed, which is enough. Another
 * writer could have put a link in its place. */
static int make_index(const struct ta_folders *folder, const char *index,
                      mode_t *mode, struct ta_error *err)
{
    bool project = folder->scope == TA_SCOPE_PROJECT;
    struct stat outer;
    struct stat own;

    if (project ? make_project_folder(folder->path, &outer, err)
        : folder->scope == TA_SCOPE_USER
            ? ta_file_make_folders(folder->path, 0700, err)
            : make_public_folders(folder->path, err))
        return -1;
    if (stat(folder->path, &outer) || (mkdir(index, 0770) && errno != EEXIST))
        return TA_FAIL_SYSTEM(err, "cannot write in %s", folder->path);
    int fd = open(index, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    int status = 0;

    if (fd < 0)
        return TA_FAIL_SYSTEM(err, "%s", index);
    *mode = project ? PROJECT_FOLDER_MODE : outer.st_mode & (S_ISGID | 0777);
    if (project && (fstat(fd, &own) || (own.st_gid != outer.st_gid &&
                                        fchown(fd, (uid_t)-1, outer.st_gid))))
        status =
            TA_FAIL_SYSTEM(err, "cannot give %s to its folder's group", index);
    else
        fchmod(fd, *mode);
    close(fd);
    return status;
}

int ta_folder_open_lock(const struct ta_folders *folder, struct ta_error *err)
{
    char index[PATH_MAX];
    char path[PATH_MAX];
    mode_t mode;

    if (ta_store_join(index, folder->path, TA_INDEX_FOLDER, err) ||
        ta_store_join(path, index, "lock", err) ||
        make_index(folder, index, &mode, err))
        return -1;
    int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);

    if (lock < 0)
        return TA_FAIL_SYSTEM(err, "cannot write in %s", folder->path);
    fchmod(lock, mode & S_IWOTH ? 0666 : mode & S_IWGRP ? 0660 : 0600);
    return lock;
}

int ta_store_prepare(enum ta_scope scope, struct ta_error *err)
{
    struct ta_folders folder;
    int lock = ta_folder_of_scope(scope, &folder, err)
                   ? -1
                   : ta_folder_open_lock(&folder, err);

    return lock < 0 ? -1 : close(lock);
}
