#include "lib/machine/locate.h"

#include <limits.h>
#include <stdio.h>

#include "lib/base/file.h"
#include "lib/machine/rca.h"
#include "lib/slurm/hostlist.h"

#define MAX_ADAPTERS 8
#define MAX_FILE_BYTES 65536 /* sysfs gives a page as the size of any file */

/* Append " key=" and the word that a file holds, if there is such a file. */
static int add_file(const char *root, const char *file, const char *key,
                    struct ta_buffer *out, struct ta_error *err)
{
    struct ta_buffer text = {0};
    struct ta_error failure;
    char path[PATH_MAX];
    int status = 0;

    if (snprintf(path, sizeof(path), "%s%s", root, file) >= (int)sizeof(path))
        return TA_FAIL(err, TA_ELIMIT, "the path '%.60s...' is too long", root);
    if (!ta_file_read(path, MAX_FILE_BYTES, &text, &failure)) {
        struct ta_span word =
            ta_span_trim((struct ta_span){text.data, text.size});

        if (ta_hostlist_is_name(word))
            ta_buffer_printf(out, " %s=%.*s", key, (int)word.size, word.at);
        else
            status = TA_FAIL(err, TA_EINPUT, "%s: expected one word", path);
    } else if (failure.code != TA_ENOTFOUND) {
        status = TA_FAIL(err, failure.code, "%s", failure.message);
    }
    ta_buffer_clear(&text);
    return status;
}

int ta_locate_node(const char *name, const char *root, struct ta_buffer *out,
                   struct ta_error *err)
{
    if (!ta_hostlist_is_name(ta_span_of(name)))
        return TA_FAIL(err, TA_EINPUT, "'%.60s' is not a node's name", name);
    ta_buffer_puts(out, name);
    size_t bare = out->size;

    if (add_file(root, "/etc/cray/xname", "xname", out, err) ||
        add_file(root, "/proc/cray_xt/cname", "cname", out, err))
        return -1;
    for (unsigned i = 0; i < MAX_ADAPTERS; i++) {
        char key[16];
        char file[64];

        snprintf(key, sizeof(key), "hsn%u", i);
        snprintf(file, sizeof(file), "/sys/class/net/%s/address", key);
        if (add_file(root, file, key, out, err))
            return -1;
    }
    ta_rca_write_own(out);
    if (out->size == bare && !out->failed)
        return TA_FAIL(
            err, TA_ENOTFOUND,
            "%s has no xname, cname, hsn adapter or RCA: is it a node "
            "of a Cray?",
            name);
    ta_buffer_puts(out, "\n");
    return ta_buffer_check(out, err);
}
