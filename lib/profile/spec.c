#include "lib/profile/spec.h"

#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "lib/base/file.h"
#include "lib/profile/choice.h"
#include "lib/profile/formats/format.h"
#include "lib/profile/formats/monitoring.h"
#include "lib/profile/pattern.h"
#include "lib/text/text.h"

bool ta_spec_registered(const char *spec, struct ta_store_entry *entry)
{
    return ta_store_find(spec, entry, NULL) == 0;
}

static void add_glob(struct ta_buffer *pattern, const char *path,
                     const char *tail, glob_t *files)
{
    for (; *path; path++) {
        if (strchr("\\*?[", *path))
            ta_buffer_puts(pattern, "\\");
        ta_buffer_add(pattern, path, 1);
    }
    ta_buffer_puts(pattern, tail);
    if (!pattern->failed && glob(pattern->data, 0, NULL, files)) {
        ta_buffer_puts(pattern, ".gz");
        glob(pattern->data, 0, NULL, files);
    }
}

static void find_rank_files(struct ta_buffer *pattern, const char *spec,
                            bool folder, glob_t *files)
{
    add_glob(pattern, spec, folder ? "/*.[0-9]*.prof" : ".[0-9]*.prof", files);
}

void ta_spec_warn_if_hiding(const char *spec, struct ta_warnings *warnings)
{
    struct ta_store_entry entry;
    struct ta_buffer pattern = {0};
    struct stat status;
    glob_t files = {0};

    if (!warnings || !ta_spec_registered(spec, &entry))
        return;
    bool exists = stat(spec, &status) == 0;

    find_rank_files(&pattern, spec, exists && S_ISDIR(status.st_mode), &files);
    /* A program often has its profile's name. */
    if (files.gl_pathc || (exists && !(status.st_mode & S_IXUSR)))
        ta_warn(warnings,
                "%s is taken as the %s profile of that name; for what is in "
                "this folder, write ./%s",
                spec, ta_scope_name(entry.scope), spec);
    globfree(&files);
    ta_buffer_clear(&pattern);
}

static int read_rank_files(const char *spec, bool folder, struct ta_buffer *out,
                           struct ta_error *err)
{
    struct ta_buffer pattern = {0};
    glob_t files = {0};
    int status;

    find_rank_files(&pattern, spec, folder, &files);
    if (ta_buffer_check(&pattern, err))
        status = -1;
    else if (files.gl_pathc)
        status = ta_monitoring_join(files.gl_pathv, files.gl_pathc, out, err);
    else if (folder)
        status = TA_FAIL(err, TA_EINPUT,
                         "%s: a folder with no Open MPI .prof files", spec);
    else if (strchr(spec, ':') && !strchr(spec, '/'))
        status = TA_FAIL(
            err, TA_ENOTFOUND,
            "%s: no such file or profile, and the patterns are " TA_PATTERNS,
            spec);
    else
        status = TA_FAIL(err, TA_ENOTFOUND, "%s: no such %s", spec,
                         strchr(spec, '/') ? "file" : "profile or file");
    globfree(&files);
    ta_buffer_clear(&pattern);
    return status;
}

/* Leaves a pattern unexpanded. */
static struct ta_profile *read_entry(const struct ta_store_entry *entry,
                                     struct ta_error *err)
{
    struct ta_buffer bytes = {0};
    struct ta_profile *profile = NULL;

    if (entry->stored) {
        if (!ta_file_read(entry->path, TA_MAX_FILE_BYTES, &bytes, err))
            profile = ta_stored_decode(bytes.data, bytes.size, err);
    } else if (!ta_text_load(entry->path, TA_MAX_FILE_BYTES, &bytes, err)) {
        profile = ta_format_read(&bytes, entry->path, NULL, err);
    }
    ta_buffer_clear(&bytes);
    return profile;
}

static int adjust(struct ta_profile *profile, const char *changes,
                  struct ta_error *err)
{
    struct ta_buffer text = {0};
    struct ta_pattern pattern;

    if (!profile->pattern)
        return TA_FAIL(err, TA_EINPUT,
                       "only a pattern can be given another grid");
    if (ta_pattern_parse(&pattern, ta_span_of(profile->pattern), err) ||
        ta_pattern_adjust(&pattern, ta_span_of(changes), err))
        return -1;
    ta_pattern_format(&pattern, &text);
    free(profile->pattern);
    profile->pattern = text.data;
    profile->ranks = ta_pattern_ranks(&pattern);
    profile->gpus = profile->gpus ? profile->ranks : 0;
    profile->together = 0;
    if (ta_buffer_check(&text, err))
        return -1;
    return ta_profile_check_pins(profile, err);
}

static int read_adjusted(const struct ta_store_entry *entry, const char *spec,
                         struct ta_buffer *out, struct ta_error *err)
{
    struct ta_profile *profile = read_entry(entry, err);
    int status = !profile || adjust(profile, strchr(spec, ':') + 1, err)
                     ? -1
                     : ta_stored_encode(profile, out, err);

    if (status)
        ta_error_prefix(err, "%s", spec);
    ta_profile_destroy(profile);
    return status;
}

static bool starts_with_registered(const char *spec,
                                   struct ta_store_entry *entry)
{
    char name[TA_MAX_NAME_BYTES + 1];
    size_t size = strcspn(spec, ":");

    snprintf(name, sizeof(name), "%.*s", (int)size, spec);
    return spec[size] && !ta_choose_by_name(name, 0, NULL, entry, NULL, NULL);
}

int ta_spec_read(const char *spec, uint32_t ranks, struct ta_buffer *out,
                 struct ta_warnings *warnings, struct ta_error *err)
{
    struct ta_store_entry entry;
    struct stat status;

    if (!*spec)
        return TA_FAIL(err, TA_ENOTFOUND, "the profile's name is empty");
    if (ta_pattern_recognise(ta_span_of(spec))) {
        ta_buffer_puts(out, spec);
        return ta_buffer_check(out, err);
    }
    if (!ta_choose_by_name(spec, ranks, NULL, &entry, warnings, NULL))
        return ta_file_read(entry.path, TA_MAX_FILE_BYTES, out, err);
    bool exists = stat(spec, &status) == 0;

    if (!exists && starts_with_registered(spec, &entry))
        return read_adjusted(&entry, spec, out, err);
    if (exists ? S_ISDIR(status.st_mode) : errno == ENOENT)
        return read_rank_files(spec, exists, out, err);
    return ta_file_read(spec, TA_MAX_FILE_BYTES, out, err);
}

int ta_spec_check_ranks(const char *name, uint32_t has, bool of_gpus,
                        uint32_t ranks, struct ta_error *err)
{
    if (!has || !ranks || has == ranks || (of_gpus && has % ranks == 0))
        return 0;
    if (of_gpus)
        return TA_FAIL(err, TA_EINPUT,
                       "%s: the profile is for %u GPUs, which %u tasks cannot "
                       "share evenly",
                       name, has, ranks);
    return TA_FAIL(err, TA_EINPUT, "%s: the profile is for %u ranks, not %u",
                   name, has, ranks);
}
