#include "tools/recorder/usage.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "lib/base/file.h"

#define MAX_PROC_BYTES 1048576
/* What the kernel reads for a page fault, by default. */
#define READ_AHEAD_BYTES 131072

enum {
    READ_CALLS,
    READ_STORAGE,
    WRITE_CALLS,
    WRITE_STORAGE,
    COUNTERS
};

static int64_t at_start[COUNTERS];
static int64_t faults_at_start;

static int64_t number_after(const struct ta_buffer *text, const char *label)
{
    const char *at = text->size ? strstr(text->data, label) : NULL;

    return at ? strtoll(at + strlen(label), NULL, 10) : 0;
}

/* getrusage() would give the launcher's peak, if that was higher. */
uint64_t ta_usage_peak_bytes(void)
{
    struct ta_buffer text = {0};

    ta_file_read("/proc/self/status", MAX_PROC_BYTES, &text, NULL);
    int64_t kibibytes = number_after(&text, "\nVmHWM:");

    ta_buffer_clear(&text);
    return (uint64_t)kibibytes * 1024;
}

static void read_counters(const char *path, int64_t counters[COUNTERS])
{
    static const char *const labels[COUNTERS] = {
        "rchar:", "\nread_bytes:", "\nwchar:", "\nwrite_bytes:"};
    struct ta_buffer text = {0};

    ta_file_read(path, MAX_PROC_BYTES, &text, NULL);
    for (int i = 0; i < COUNTERS; i++)
        counters[i] = number_after(&text, labels[i]);
    ta_buffer_clear(&text);
}

static int64_t major_faults(void)
{
    struct rusage usage = {0};

    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_majflt;
}

void ta_usage_start(void)
{
    faults_at_start = major_faults();
    read_counters("/proc/self/io", at_start);
}

/* The bytes of system calls include sockets and pipes, and those of storage
 * include mapped libraries and shared memory. Files are in both. */
uint64_t ta_usage_file_bytes(void)
{
    int64_t all[COUNTERS];
    int64_t own[COUNTERS];
    uint64_t bytes = 0;

    read_counters("/proc/self/io", all);
    read_counters("/proc/thread-self/io", own);
    for (int i = 0; i < COUNTERS; i++)
        all[i] -= at_start[i] + own[i];
    all[READ_STORAGE] -= (major_faults() - faults_at_start) * READ_AHEAD_BYTES;
    for (int i = 0; i < COUNTERS; i += 2) {
        int64_t least = all[i] < all[i + 1] ? all[i] : all[i + 1];

        bytes += least > 0 ? (uint64_t)least : 0;
    }
    return bytes;
}
