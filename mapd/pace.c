#include "mapd/pace.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/file.h"

#define MAX_LOAD_BYTES 128
#define PERIOD_S 0.5
/* So short a search costs a job less than waiting for it would have. */
#define FREE_CPU_S 2.0
/* With less of a CPU than this, its nice value is doing the work. */
#define HARMLESS_SHARE 0.25

/* The threads that run or are ready to, less mapd's own; 0 if unknown. */
static long count_runnable(void)
{
    struct ta_buffer text = {0};

    ta_file_read("/proc/loadavg", MAX_LOAD_BYTES, &text, NULL);
    /* As in "0.20 0.18 0.12 3/80 11206". */
    char *slash = text.size ? strchr(text.data, '/') : NULL;
    char *blank =
        slash ? memrchr(text.data, ' ', (size_t)(slash - text.data)) : NULL;
    long count = blank ? strtol(blank, NULL, 10) - 1 : 0;

    ta_buffer_clear(&text);
    return count;
}

static double cpu_time_s(pid_t pid)
{
    struct timespec used;
    clockid_t clock;

    if (clock_getcpuclockid(pid, &clock) || clock_gettime(clock, &used))
        return 0;
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

void pace_step(struct pace *pace, pid_t pid)
{
    double now_s = ta_clock_now_s();

    if (now_s < pace->next_s)
        return;
    double cpu_s = cpu_time_s(pid);
    double share = (cpu_s - pace->cpu_s) / (now_s - pace->next_s + PERIOD_S);
    bool full =
        count_runnable() - !pace->stopped >= sysconf(_SC_NPROCESSORS_ONLN);
    bool stop = full && (pace->stopped ||
                         (cpu_s > FREE_CPU_S && share > HARMLESS_SHARE));

    if (stop != pace->stopped)
        kill(-pid, stop ? SIGSTOP : SIGCONT);
    *pace = (struct pace){now_s + PERIOD_S, cpu_s, stop};
}
