#include "lib/profile/spec.h"

#include <errno.h>
#include <glob.h>
#include <string.h>
#include <sys/stat.h>

#include "lib/base/file.h"
#include "lib/profile/formats/monitoring.h"
#include "lib/profile/pattern.h"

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

static int read_rank_files(const char *spec, bool folder, struct ta_buffer *out,
                           struct ta_error *err)
{
    struct ta_buffer pattern = {0};
    glob_t files = {0};
    int status;

    add_glob(&pattern, spec, folder ? "/*.[0-9]*.prof" : ".[0-9]*.prof",
             &files);
    if (ta_buffer_check(&pattern, err))
        status = -1;
    else if (files.gl_pathc)
        status = ta_monitoring_join(files.gl_pathv, files.gl_pathc, out, err);
    else if (folder)
        status = TA_FAIL(err, TA_EINPUT,
                         "%s: a folder with no Open MPI .prof files", spec);
    else if (strchr(spec, ':') && !strchr(spec, '/'))
        status = TA_FAIL(err, TA_ENOTFOUND,
                         "%s: no such file, and the patterns are " TA_PATTERNS,
                         spec);
    else
        status = TA_FAIL(err, TA_ENOTFOUND, "%s: no such %s", spec,
                         strchr(spec, '/') ? "file" : "profile or file");
    globfree(&files);
    ta_buffer_clear(&pattern);
    return status;
}

int ta_spec_read(const char *spec, struct ta_buffer *out, struct ta_error *err)
{
    struct ta_store_entry entry;
    struct stat status;

    if (!*spec)
        return TA_FAIL(err, TA_ENOTFOUND, "the profile's name is empty");
    if (ta_pattern_recognise(ta_span_of(spec))) {
        ta_buffer_puts(out, spec);
        return ta_buffer_check(out, err);
    }
    if (ta_spec_registered(spec, &entry))
        return ta_file_read(entry.path, TA_MAX_FILE_BYTES, out, err);
    bool exists = stat(spec, &status) == 0;

    if (exists ? S_ISDIR(status.st_mode) : errno == ENOENT)
        return read_rank_files(spec, exists, out, err);
    return ta_file_read(spec, TA_MAX_FILE_BYTES, out, err);
}

int ta_spec_check_ranks(const char *name, uint32_t has, uint32_t ranks,
                        struct ta_error *err)
{
    if (!has || !ranks || has == ranks)
        return 0;
    return TA_FAIL(err, TA_EINPUT, "%s: the profile is for %u ranks, not %u",
                   name, has, ranks);
}
