#include "lib/history/steps.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/file.h"
#include "lib/base/limits.h"

/* New fields leave it as it is: a record is only read, never acted on. */
#define RECORD_VERSION 1
#define MAX_RECORD_BYTES (TA_MAX_ANSWER_BYTES + 2 * TA_MAX_REQUEST_BYTES)

/* With no entry, the folder. */
static int path_of(char path[PATH_MAX], const char *home,
                   const struct ta_step_entry *entry, struct ta_error *err)
{
    int size = entry ? snprintf(path, PATH_MAX, "%s/steps/%u.%u+%u@%u", home,
                                entry->job, entry->step, entry->component,
                                entry->family)
                     : snprintf(path, PATH_MAX, "%s/steps", home);

    if (size >= PATH_MAX)
        return TA_FAIL(err, TA_ELIMIT, "%.200s...: the path is too long", home);
    return 0;
}

static bool take_number(const char **text, char after, uint32_t *number)
{
    char *end;
    unsigned long long value = strtoull(*text, &end, 10);

    if (**text < '0' || **text > '9' || *end != after || value > UINT32_MAX)
        return false;
    *number = (uint32_t)value;
    *text = end + 1;
    return true;
}

static bool describe(DIR *folder, const char *name, struct ta_step_entry *entry)
{
    const char *rest = name;
    struct stat status;

    if (!take_number(&rest, '.', &entry->job) ||
        !take_number(&rest, '+', &entry->step) ||
        !take_number(&rest, '@', &entry->component) ||
        !take_number(&rest, '\0', &entry->family) ||
        fstatat(dirfd(folder), name, &status, 0) || !S_ISREG(status.st_mode))
        return false;
    entry->time_s =
        (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec;
    entry->bytes = (uint64_t)status.st_size;
    return true;
}

/* Some file systems keep only whole seconds; Slurm's numbers break ties. */
static int by_age(const void *left, const void *right)
{
    const struct ta_step_entry *a = left;
    const struct ta_step_entry *b = right;

    if (a->time_s != b->time_s)
        return a->time_s < b->time_s ? -1 : 1;
    if (a->job != b->job)
        return a->job < b->job ? -1 : 1;
    if (a->step != b->step)
        return a->step < b->step ? -1 : 1;
    return (a->component > b->component) - (a->component < b->component);
}

int ta_steps_list(const char *home, struct ta_step_entry **entries,
                  size_t *count, struct ta_error *err)
{
    char path[PATH_MAX];
    size_t capacity = 0;
    int status = 0;

    *entries = NULL;
    *count = 0;
    if (path_of(path, home, NULL, err))
        return -1;
    DIR *folder = opendir(path);

    if (!folder)
        return errno == ENOENT ? 0 : TA_FAIL_SYSTEM(err, "%s", path);
    for (struct dirent *file; !status && (file = readdir(folder));) {
        status =
            ta_grow(entries, &capacity, *count + 1, sizeof(**entries), err);
        if (!status && describe(folder, file->d_name, *entries + *count))
            ++*count;
    }
    closedir(folder);
    if (status) {
        free(*entries);
        *entries = NULL;
        *count = 0;
    } else if (*count) {
        qsort(*entries, *count, sizeof(**entries), by_age);
    }
    return status;
}

/* Many steps may prune at once: they agree on what is oldest. */
static int prune(const char *home, uint32_t family, struct ta_error *err)
{
    struct ta_step_entry *entries;
    size_t count;
    size_t kept = 0;
    size_t kept_in_family = 0;
    uint64_t kept_bytes = 0;
    char path[PATH_MAX];

    if (ta_steps_list(home, &entries, &count, err))
        return -1;
    while (count--) {
        const struct ta_step_entry *entry = &entries[count];
        bool related = entry->family == family;

        if (kept < TA_STEPS_KEPT &&
            kept_bytes + entry->bytes <= TA_STEPS_KEPT_BYTES &&
            (!related || kept_in_family < TA_STEPS_KEPT_A_FAMILY)) {
            kept++;
            kept_in_family += related;
            kept_bytes += entry->bytes;
        } else if (path_of(path, home, entry, NULL) == 0) {
            unlink(path);
        }
    }
    free(entries);
    return 0;
}

void ta_step_record_encode(struct ta_buffer *out,
                           const struct ta_step_record *record)
{
    ta_request_encode(out, &record->request);
    ta_answer_encode(out, &record->answer);
    ta_verdict_encode(out, &record->verdict);
    ta_frames_set_version(out, RECORD_VERSION);
}

int ta_steps_write(const char *home, const struct ta_step_record *record,
                   struct ta_error *err)
{
    const struct ta_request *request = &record->request;
    struct ta_step_entry entry = {
        .job = request->job,
        .step = request->step,
        .component = request->component,
        .family = request->array_job ? request->array_job : request->job};
    struct ta_buffer bytes = {0};
    char path[PATH_MAX];

    ta_step_record_encode(&bytes, record);
    bool failed = ta_buffer_check(&bytes, err) ||
                  path_of(path, home, NULL, err) ||
                  ta_file_make_folders(path, 0700, err) ||
                  path_of(path, home, &entry, err) ||
                  ta_file_replace(path, bytes.data, bytes.size, 0600, err) ||
                  prune(home, entry.family, err);

    ta_buffer_clear(&bytes);
    return failed ? -1 : 0;
}

static int check_record(const struct ta_step_record *record,
                        struct ta_error *err)
{
    if (!record->answer.cause)
        return ta_answer_check(&record->answer, &record->request, err);
    if (record->verdict.applied)
        return TA_FAIL(err, TA_EINPUT, "the order that was applied is missing");
    return 0;
}

/* Frames after the third belong to later releases. */
int ta_step_record_parse(const void *bytes, size_t size,
                         struct ta_step_record *record, struct ta_error *err)
{
    struct ta_wire in = ta_wire_over(bytes, size);
    struct ta_wire body;

    *record = (struct ta_step_record){0};
    if (ta_frame_take_version(&in, RECORD_VERSION, TA_FRAME_REQUEST, &body,
                              err) ||
        ta_request_decode(body.at, body.left, &record->request, err) ||
        ta_frame_take_version(&in, RECORD_VERSION, TA_FRAME_ANSWER, &body,
                              err) ||
        ta_answer_decode(body.at, body.left, &record->answer, err) ||
        ta_frame_take_version(&in, RECORD_VERSION, TA_FRAME_VERDICT, &body,
                              err) ||
        ta_verdict_decode(body.at, body.left, &record->verdict, err) ||
        check_record(record, err)) {
        ta_step_record_clear(record);
        return -1;
    }
    return 0;
}

int ta_steps_read(const char *home, const struct ta_step_entry *entry,
                  struct ta_step_record *record, struct ta_error *err)
{
    struct ta_buffer bytes = {0};
    char path[PATH_MAX];
    int status = -1;

    *record = (struct ta_step_record){0};
    if (path_of(path, home, entry, err) == 0 &&
        ta_file_read(path, MAX_RECORD_BYTES, &bytes, err) == 0) {
        status = ta_step_record_parse(bytes.data, bytes.size, record, err);
        if (status)
            ta_error_prefix(err, "%s", path);
    }
    ta_buffer_clear(&bytes);
    return status;
}

void ta_step_record_clear(struct ta_step_record *record)
{
    ta_request_clear(&record->request);
    ta_answer_clear(&record->answer);
    ta_verdict_clear(&record->verdict);
}
