/* topoaware-slot: a task of a rehearsal, which says where it runs. See
 * layout.h. */
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/binding/hardware.h"
#include "lib/mpi/protect.h"
#include "tools/topoaware/run/layout.h"

#define MAX_FILE_BYTES (4 << 20)

static void add_word(struct ta_buffer *line, const char *before,
                     const char *text)
{
    int size = text ? (int)strcspn(text, " \t\n") : 0;

    ta_buffer_printf(line, "%s%.*s", before, size ? size : 1,
                     size ? text : "-");
}

/* What follows a key in a file of /proc, in which a NUL may end each entry. */
static void add_entry(struct ta_buffer *line, const char *path, const char *key,
                      const char *otherwise)
{
    struct ta_buffer text = {0};
    const char *at =
        ta_file_read(path, MAX_FILE_BYTES, &text, NULL) || !text.size
            ? NULL
            : memmem(text.data, text.size, key, strlen(key));

    add_word(line, " ", at ? at + strlen(key) : otherwise);
    ta_buffer_clear(&text);
}

int main(int argc, char **argv)
{
    struct ta_buffer line = {0};
    char host[HOST_NAME_MAX + 1] = "";
    char parent[64];

    if (argc != 5) {
        fprintf(stderr, "%s: only topoaware run starts this\n", argv[0]);
        return 2;
    }
    gethostname(host, sizeof(host) - 1);
    snprintf(parent, sizeof(parent), "/proc/%d/environ", getppid());
    ta_buffer_puts(&line, SLOT_MARK);
    add_word(&line, " ", getenv(argv[1]));
    add_word(&line, " ", getenv(argv[2]));
    add_word(&line, " ", argv[4]);
    add_word(&line, " ", host);
    /* The launcher's daemon has the name that Slurm gave it on this node. */
    add_entry(&line, parent, "SLURMD_NODENAME=", getenv("SLURMD_NODENAME"));
    add_entry(&line, "/proc/self/status", "Cpus_allowed_list:\t", NULL);
    if (getenv("CUDA_VISIBLE_DEVICES"))
        add_word(&line, "+GPU:", getenv("CUDA_VISIBLE_DEVICES"));
    ta_buffer_puts(&line, " ");
    if (strcmp(argv[3], "threads") != 0 || !ta_hardware_write_own(&line))
        ta_buffer_puts(&line, "-");
    ta_buffer_printf(&line, " %u\n", ta_protect_missing(NULL));

    /* One write, so that the launcher does not mix the tasks' lines. */
    bool failed = ta_buffer_check(&line, NULL) ||
                  ta_file_write_all(STDOUT_FILENO, line.data, line.size);

    ta_buffer_clear(&line);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
