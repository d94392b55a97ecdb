#include "lib/record/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/application/application.h"
#include "lib/base/file.h"
#include "lib/mpi/linkage.h"
#include "lib/profile/store.h"
#include "lib/record/collector.h"
#include "lib/record/settings.h"

#define COMMAND_FILE "command"
#define LAUNCH_FILE "launch"
#define PROGRAM_FILE "program"
#define MAX_NOTE_BYTES 16777216
#define FILE_PATH_BYTES (PATH_MAX + NAME_MAX + 1)

/* The folder of all recordings, and the start of the names of those in it. */
static int locate(const char *name, char parent[PATH_MAX], char stem[NAME_MAX],
                  struct ta_error *err)
{
    char home[PATH_MAX];

    if (ta_store_check_name(name, err) || ta_store_home(home, err))
        return -1;
    snprintf(stem, NAME_MAX, "%.240s@", name);
    if (snprintf(parent, PATH_MAX, "%s/recordings", home) >=
        PATH_MAX - 2 * NAME_MAX)
        return TA_FAIL(err, TA_ELIMIT, "%.200s...: the path is too long", home);
    return 0;
}

static int write_launch(const char *folder, char *const *argv,
                        const char *start, struct ta_error *err)
{
    struct ta_command command;
    char path[FILE_PATH_BYTES];

    ta_command_resolve(&command, argv, start);
    snprintf(path, sizeof(path), "%s/" PROGRAM_FILE, folder);
    if (ta_file_replace(path, command.application.path,
                        strlen(command.application.path), 0600, err))
        return -1;
    snprintf(path, sizeof(path), "%s/" LAUNCH_FILE, folder);
    return ta_file_replace(path, &command.application.identity.launch,
                           sizeof(struct ta_hash), 0600, err);
}

static int write_command(const char *folder, char *const *command,
                         struct ta_error *err)
{
    struct ta_buffer strings = {0};
    char path[FILE_PATH_BYTES];

    for (; *command; command++)
        ta_buffer_add(&strings, *command, strlen(*command) + 1);
    snprintf(path, sizeof(path), "%s/" COMMAND_FILE, folder);
    int status = ta_buffer_check(&strings, err) ||
                 ta_file_replace(path, strings.data, strings.size, 0600, err);

    ta_buffer_clear(&strings);
    return status ? -1 : 0;
}

int ta_recording_create(const char *name, char *const *command,
                        const char *start, char folder[PATH_MAX],
                        struct ta_error *err)
{
    char parent[PATH_MAX];
    char stem[NAME_MAX];
    char path[FILE_PATH_BYTES + sizeof("XXXXXX")];

    if (locate(name, parent, stem, err) ||
        ta_file_make_folders(parent, 0700, err))
        return -1;
    snprintf(path, sizeof(path), "%s/%sXXXXXX", parent, stem);
    if (!mkdtemp(path) || !realpath(path, folder))
        return TA_FAIL_SYSTEM(err, "cannot make a folder in %s", parent);
    if (command && (write_command(folder, command, err) ||
                    write_launch(folder, command, start, err))) {
        ta_recording_remove(folder);
        return -1;
    }
    return 0;
}

int ta_recording_check(const char *folder, struct ta_error *err)
{
    char path[PATH_MAX];

    if (!realpath(folder, path))
        return TA_FAIL_SYSTEM(err, "%s", folder);
    if (fnmatch("*/recordings/*@??????", path, 0) != 0)
        return TA_FAIL(err, TA_EINPUT, "%s is not a folder that --prepare made",
                       folder);
    return 0;
}

static bool is_later(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

int ta_recording_find(const char *name, char folder[PATH_MAX],
                      struct ta_error *err)
{
    char parent[PATH_MAX];
    char stem[NAME_MAX];
    struct timespec latest = {.tv_sec = -1};

    if (locate(name, parent, stem, err))
        return -1;
    DIR *listing = opendir(parent);

    for (struct dirent *entry; listing && (entry = readdir(listing));) {
        struct stat status;

        if (strncmp(entry->d_name, stem, strlen(stem)) == 0 &&
            fstatat(dirfd(listing), entry->d_name, &status, 0) == 0 &&
            is_later(status.st_mtim, latest) &&
            snprintf(folder, PATH_MAX, "%s/%s", parent, entry->d_name) <
                PATH_MAX)
            latest = status.st_mtim;
    }
    if (listing)
        closedir(listing);
    if (latest.tv_sec < 0)
        return TA_FAIL(err, TA_ENOTFOUND, "%s has no recording of %s", parent,
                       name);
    return 0;
}

/* One of the folder's small files; false if it is not there. */
static bool read_note(const char *folder, const char *file,
                      struct ta_buffer *out)
{
    char path[FILE_PATH_BYTES];

    snprintf(path, sizeof(path), "%s/%s", folder, file);
    return !ta_file_read(path, MAX_NOTE_BYTES, out, NULL) && out->size;
}

static bool is_dump(const char *file)
{
    return fnmatch("*" TA_DUMP_SUFFIX, file, 0) == 0;
}

static int add_dumps(struct ta_collector *collector, const char *folder,
                     struct ta_error *err)
{
    DIR *listing = opendir(folder);
    struct ta_buffer bytes = {0};
    int status = 0;

    if (!listing)
        return TA_FAIL_SYSTEM(err, "%s", folder);
    for (struct dirent *entry; !status && (entry = readdir(listing));) {
        char path[FILE_PATH_BYTES];

        if (!is_dump(entry->d_name))
            continue;
        snprintf(path, sizeof(path), "%s/%s", folder, entry->d_name);
        ta_buffer_truncate(&bytes, 0);
        status = ta_file_read(path, TA_MAX_FILE_BYTES, &bytes, err);
        if (!status)
            status = ta_collector_add(collector, bytes.data, bytes.size, err);
    }
    ta_buffer_clear(&bytes);
    closedir(listing);
    return status;
}

/* srun --bcast runs a copy of the program, under another name and often where
 * only the nodes can read it. The recording belongs to the original. */
static void credit_original(struct ta_about *about, const char *path,
                            char *const *argv)
{
    static const struct ta_hash unread;
    struct ta_shell_memory memory = {0};
    struct ta_shell shell = {.memory = &memory, .folder = "/"};
    struct ta_about original = *about;
    const struct ta_hash *content = &about->identity.content;
    enum ta_linkage linkage;

    ta_application_identify(&original, &shell, path, argv);
    ta_shell_memory_clear(&memory);
    if (strcmp(original.arguments, about->arguments) == 0 &&
        (!memcmp(content, &unread, sizeof(unread)) ||
         ta_identity_equal(content, &original.identity.content)) &&
        !ta_linkage_of_program(path, &linkage, NULL) &&
        linkage != TA_LINKAGE_NONE)
        *about = original;
}

/* The command that was launched names a recording that has no one application,
 * and finds again one whose wrapper cannot be seen through. */
static int add_launch(const char *folder, struct ta_recording *recording,
                      struct ta_error *err)
{
    struct ta_about *about = &recording->profile->about;
    struct ta_buffer note = {0};
    struct ta_buffer program = {0};

    if (about->identified && read_note(folder, LAUNCH_FILE, &note) &&
        note.size == sizeof(struct ta_hash))
        memcpy(&about->identity.launch, note.data, note.size);
    ta_buffer_truncate(&note, 0);
    read_note(folder, COMMAND_FILE, &note);
    char **argv = ta_strings_split(&note, err);
    int status = argv ? 0 : -1;

    if (argv && *argv && (!about->identified || about->coupled))
        ta_about_set_command(about, argv);
    else if (argv && *argv && read_note(folder, PROGRAM_FILE, &program) &&
             strcmp(program.data, about->path) != 0)
        credit_original(about, program.data, argv);
    free(argv);
    ta_buffer_clear(&program);
    ta_buffer_clear(&note);
    return status;
}

bool ta_recording_has_counts(const char *folder)
{
    DIR *listing = opendir(folder);
    bool found = !listing && errno != ENOENT;

    for (struct dirent *entry; listing && !found && (entry = readdir(listing));)
        found = is_dump(entry->d_name);
    if (listing)
        closedir(listing);
    return found;
}

int ta_recording_read(const char *folder, struct ta_recording *recording,
                      struct ta_warnings *warnings, struct ta_error *err)
{
    struct ta_collector *collector = ta_collector_create(err);
    struct ta_buffer note = {0};

    *recording = (struct ta_recording){0};
    if (read_note(folder, TA_REFUSAL_FILE, &note)) {
        ta_error_set(err, TA_EUNSUPPORTED, "%s", note.data);
    } else if (collector && !add_dumps(collector, folder, err)) {
        recording->missing =
            ta_collector_missing(collector, &recording->first_missing);
        recording->profile = ta_collector_finish(collector, warnings, err);
    }
    if (recording->profile && add_launch(folder, recording, err)) {
        ta_profile_destroy(recording->profile);
        recording->profile = NULL;
    }
    ta_buffer_clear(&note);
    ta_collector_destroy(collector);
    return recording->profile ? 0 : -1;
}

int ta_recording_check_whole(const struct ta_recording *recording,
                             struct ta_error *err)
{
    if (recording->missing)
        return TA_FAIL(err, TA_EINPUT,
                       "%u of %u ranks left no recording, rank %u first (can "
                       "every node write to the folder?)",
                       recording->missing, recording->profile->ranks,
                       recording->first_missing);
    return 0;
}

int ta_recording_read_sample(const char *folder, struct ta_about *about,
                             struct ta_error *err)
{
    struct ta_collector *collector = ta_collector_create(err);
    bool failed = !collector || add_dumps(collector, folder, err) ||
                  ta_collector_finish_sample(collector, about, err);

    ta_collector_destroy(collector);
    return failed ? -1 : 0;
}

void ta_recording_remove(const char *folder)
{
    DIR *listing = opendir(folder);

    if (!listing)
        return;
    for (struct dirent *entry; (entry = readdir(listing));)
        if (is_dump(entry->d_name) ||
            strcmp(entry->d_name, COMMAND_FILE) == 0 ||
            strcmp(entry->d_name, LAUNCH_FILE) == 0 ||
            strcmp(entry->d_name, PROGRAM_FILE) == 0 ||
            strcmp(entry->d_name, TA_REFUSAL_FILE) == 0)
            unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
    rmdir(folder);
}
