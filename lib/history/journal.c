#include "lib/history/journal.h"

#include <dirent.h>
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

/* New fields leave it as it is. */
#define JOURNAL_VERSION 1
#define MAX_JOURNAL_BYTES 16777216
#define KEY_DIGITS 24
/* A run says little once this many later ones have had its traffic. */
#define ENOUGH_ALIKE 8

#define FIELD(tag, kind, name)                                                 \
    {                                                                          \
        tag, TA_FIELD_##kind, offsetof(struct ta_journal_entry, name)          \
    }

static const struct ta_field fields[] = {
    FIELD(1, DOUBLE, time_s),     FIELD(2, LINE, executable),
    FIELD(3, STRING, path),       FIELD(4, U32, job),
    FIELD(5, U32, step),          FIELD(6, U32, ranks),
    FIELD(7, U32, nodes),         FIELD(8, STRING, profile),
    FIELD(9, LINE, algorithm),    FIELD(10, U32, order),
    FIELD(11, U32, fit),          FIELD(12, LINE, why_unrecorded),
    FIELD(13, U32, status),       FIELD(14, DOUBLE, elapsed_s),
    FIELD(15, DOUBLE, mpi_s),     FIELD(16, DOUBLE, saving_share),
    FIELD(17, DOUBLE, saving_s),  FIELD(18, NUMBERS, arguments),
    FIELD(19, U64, folder),       FIELD(20, U64, content),
    FIELD(21, U64, recording),    FIELD(22, U32, verdict),
    FIELD(23, U32, rounds),       FIELD(24, DOUBLE, ratio),
    FIELD(25, DOUBLE, ratio_low), FIELD(26, DOUBLE, ratio_high),
    FIELD(27, NUMBERS, times_ms), FIELD(28, U64, placement),
};
static const struct ta_schema schema = {fields, TA_COUNT(fields)};

void ta_journal_entry_encode(struct ta_buffer *out,
                             const struct ta_journal_entry *entry)
{
    struct ta_buffer frame = {0};

    ta_fields_encode(&frame, TA_FRAME_JOURNAL_ENTRY, &schema, entry);
    ta_frames_set_version(&frame, JOURNAL_VERSION);
    out->failed |= frame.failed;
    ta_buffer_add(out, frame.data, frame.size);
    ta_buffer_clear(&frame);
}

int ta_journal_entry_take(struct ta_wire *in, struct ta_journal_entry *entry,
                          struct ta_error *err)
{
    struct ta_wire body;

    *entry = (struct ta_journal_entry){0};
    if (ta_frame_take_version(in, JOURNAL_VERSION, TA_FRAME_JOURNAL_ENTRY,
                              &body, err))
        return -1;
    return ta_fields_decode(body.at, body.left, &schema, entry, &entry->storage,
                            err);
}

void ta_journal_entry_clear(struct ta_journal_entry *entry)
{
    free(entry->storage);
    *entry = (struct ta_journal_entry){0};
}

/* It leaves room for the names of the files in the folder. */
static int folder_of(const char *home, const struct ta_hash *key,
                     char folder[PATH_MAX], struct ta_error *err)
{
    char text[TA_HASH_TEXT_BYTES];

    ta_hash_text(key, text);
    if (snprintf(folder, PATH_MAX, "%s/" TA_LEARNT_FOLDER "/%.*s", home,
                 KEY_DIGITS, text) >= PATH_MAX - 3 * NAME_MAX)
        return TA_FAIL(err, TA_ELIMIT, "%.200s...: the path is too long", home);
    return 0;
}

/* The hash of the application's content names a link to its folder. */
static bool link_of(const char *home, const struct ta_about *application,
                    char path[PATH_MAX])
{
    const struct ta_hash *content = &application->identity.content;

    return ta_identity_equal(content, content) &&
           !folder_of(home, content, path, NULL);
}

int ta_journal_locate(const char *home, const struct ta_about *application,
                      char folder[PATH_MAX], struct ta_error *err)
{
    const char *name = application->executable;
    struct ta_hash key = application->identified
                             ? application->identity.place
                             : ta_hash_of(name, strlen(name));
    char link[PATH_MAX];

    if (folder_of(home, &key, folder, err))
        return -1;
    if (access(folder, F_OK) && link_of(home, application, link) &&
        !access(link, F_OK))
        (void)!readlink(link, basename(folder), KEY_DIGITS);
    return 0;
}

int ta_journal_create(const char *home, const struct ta_about *application,
                      char folder[PATH_MAX], struct ta_error *err)
{
    char link[PATH_MAX];

    if (ta_journal_locate(home, application, folder, err) ||
        ta_file_make_folders(folder, 0700, err))
        return -1;
    /* Without the link, a copy is only learnt anew. */
    if (link_of(home, application, link))
        (void)!symlink(basename(folder), link);
    return 0;
}

void ta_journal_clear(struct ta_journal *journal)
{
    for (size_t i = 0; i < journal->count; i++)
        ta_journal_entry_clear(&journal->entry[i]);
    free(journal->entry);
    *journal = (struct ta_journal){0};
}

int ta_journal_parse(const void *bytes, size_t size, struct ta_journal *journal,
                     struct ta_error *err)
{
    struct ta_wire in = ta_wire_over(bytes, size);
    size_t capacity = 0;

    *journal = (struct ta_journal){0};
    for (; in.left && journal->count < TA_JOURNAL_ENTRIES; journal->count++) {
        if (ta_grow(&journal->entry, &capacity, journal->count + 1,
                    sizeof(*journal->entry), err) ||
            ta_journal_entry_take(&in, &journal->entry[journal->count], err)) {
            ta_journal_clear(journal);
            return -1;
        }
    }
    return 0;
}

int ta_journal_read(const char *folder, struct ta_journal *journal,
                    struct ta_error *err)
{
    struct ta_buffer bytes = {0};
    char path[PATH_MAX];
    struct ta_error why;

    *journal = (struct ta_journal){0};
    snprintf(path, sizeof(path), "%s/" TA_JOURNAL_FILE, folder);
    int status = ta_file_read(path, MAX_JOURNAL_BYTES, &bytes, &why);

    if (!status &&
        (status = ta_journal_parse(bytes.data, bytes.size, journal, &why)))
        ta_error_prefix(&why, "%s", path);
    ta_buffer_clear(&bytes);
    if (!status || why.code == TA_ENOTFOUND)
        return 0;
    return TA_FAIL(err, why.code, "%s", why.message);
}

/* Some file systems have no locks. There one of two entries that are added at
 * once may be lost, which costs at most a recording. */
int ta_journal_lock(const char *folder, struct ta_error *err)
{
    char path[PATH_MAX];

    snprintf(path, sizeof(path), "%s/lock", folder);
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);

    if (fd < 0)
        return TA_FAIL_SYSTEM(err, "cannot write %s", path);
    TEMP_FAILURE_RETRY(flock(fd, LOCK_EX));
    return fd;
}

static bool are_alike(const struct ta_journal_entry *a,
                      const struct ta_journal_entry *b)
{
    return a->ranks == b->ranks && a->recording == b->recording &&
           !a->verdict == !b->verdict;
}

/* So a large array pushes out neither other inputs nor a trial's verdict. */
static size_t says_least(const struct ta_journal *journal)
{
    const struct ta_journal_entry *entry = journal->entry;
    size_t oldest_run = 0;

    for (size_t i = 0; i < journal->count; i++) {
        size_t alike = 0;

        for (size_t k = i + 1; k < journal->count; k++)
            alike += are_alike(&entry[i], &entry[k]);
        if (alike >= ENOUGH_ALIKE)
            return i;
    }
    while (oldest_run + 1 < journal->count && entry[oldest_run].verdict)
        oldest_run++;
    return oldest_run;
}

int ta_journal_add(const char *folder, const struct ta_journal_entry *entry,
                   struct ta_error *err)
{
    struct ta_journal journal;
    struct ta_buffer bytes = {0};
    struct ta_error why;
    char path[PATH_MAX];
    char aside[PATH_MAX];

    snprintf(path, sizeof(path), "%s/" TA_JOURNAL_FILE, folder);
    snprintf(aside, sizeof(aside), "%s/" TA_JOURNAL_FILE ".damaged", folder);
    if (ta_journal_read(folder, &journal, &why) &&
        (why.code != TA_EINPUT || rename(path, aside)))
        return TA_FAIL(err, why.code, "%s", why.message);
    size_t dropped = journal.count < TA_JOURNAL_ENTRIES ? journal.count
                                                        : says_least(&journal);

    for (size_t i = 0; i < journal.count; i++)
        if (i != dropped)
            ta_journal_entry_encode(&bytes, &journal.entry[i]);
    ta_journal_entry_encode(&bytes, entry);
    bool failed = ta_buffer_check(&bytes, err) ||
                  ta_file_replace(path, bytes.data, bytes.size, 0600, err);

    ta_buffer_clear(&bytes);
    ta_journal_clear(&journal);
    return failed ? -1 : 0;
}

int ta_journal_each(const char *home,
                    int (*visit)(void *context, const char *folder,
                                 struct ta_error *err),
                    void *context, struct ta_error *err)
{
    char folder[PATH_MAX];
    int status = 0;

    if (folder_of(home, &(struct ta_hash){0}, folder, err))
        return -1;
    char *key = basename(folder);

    *key = '\0';
    DIR *listing = opendir(folder);

    if (!listing)
        return errno == ENOENT ? 0 : TA_FAIL_SYSTEM(err, "%s", folder);
    for (struct dirent *file; !status && (file = readdir(listing));) {
        struct stat own;

        if (strlen(file->d_name) != KEY_DIGITS)
            continue;
        memcpy(key, file->d_name, KEY_DIGITS + 1);
        if (!lstat(folder, &own) && S_ISDIR(own.st_mode))
            status = visit(context, folder, err);
    }
    closedir(listing);
    return status;
}
