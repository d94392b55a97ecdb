#include "tools/recorder/writer.h"

#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/file.h"
#include "lib/recording/dump.h"
#include "lib/recording/settings.h"

#define PATIENCE_S 30
/* Snapshots grow rarer with the run's age: a kill loses at most its last
 * fifth, and a day's run writes about fifty times. */
#define AGE_PER_INTERVAL 4
/* The whole job writes about this many snapshots a second, at most. */
#define SNAPSHOTS_PER_S 2000

static struct {
    char path[PATH_MAX];
    struct ta_snapshot snapshot;
    struct ta_dump_places places;
    void (*encode)(struct ta_buffer *out);
    bool has_thread;
    bool complained;
    sem_t wake;
    atomic_ulong asked; /* flushes */
    atomic_ulong served;
    atomic_bool stalled;
    atomic_bool stopped;
} writer;

static void save(void)
{
    struct ta_buffer tally = {0};
    struct ta_error err;

    writer.encode(&tally);
    writer.snapshot.sequence++;
    writer.snapshot.tally = tally.data;
    writer.snapshot.tally_bytes = tally.size;
    if ((ta_buffer_check(&tally, &err) ||
         ta_dump_write(writer.path, &writer.places, &writer.snapshot, &err)) &&
        writer.snapshot.rank == 0 && !writer.complained) {
        /* Other ranks that fail are found missing when the job is over. */
        dprintf(STDERR_FILENO, "topoaware: recorder: %s\n", err.message);
        writer.complained = true;
    }
    ta_buffer_clear(&tally);
}

static void *keep_saving(void *unused)
{
    double started_s = ta_clock_now_s();
    time_t least_s = 1 + writer.snapshot.ranks / SNAPSHOTS_PER_S;

    for (;;) {
        time_t interval_s =
            (time_t)((ta_clock_now_s() - started_s) / AGE_PER_INTERVAL);
        struct timespec until;

        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += interval_s > least_s ? interval_s : least_s;
        sem_timedwait(&writer.wake, &until);
        if (writer.stopped)
            return unused;
        unsigned long asked = writer.asked;

        save();
        writer.served = asked;
        writer.stalled = false;
    }
}

/* Appends are atomic only within one kernel, and host names may repeat. */
static void name_dump(const char *folder)
{
    struct ta_buffer boot = {0};
    struct utsname host = {0};

    uname(&host);
    ta_file_read("/proc/sys/kernel/random/boot_id", 64, &boot, NULL);
    snprintf(writer.path, sizeof(writer.path), "%s/%s.%08x" TA_DUMP_SUFFIX,
             folder, host.nodename,
             (unsigned)ta_dump_hash(boot.data, boot.size));
    ta_buffer_clear(&boot);
}

void ta_writer_start(const char *folder, uint32_t rank, uint32_t ranks,
                     void (*encode)(struct ta_buffer *out))
{
    sigset_t all;
    sigset_t before;
    pthread_t thread;

    name_dump(folder);
    writer.encode = encode;
    writer.snapshot = (struct ta_snapshot){
        .rank = rank,
        .ranks = ranks,
        .process = (uint64_t)(ta_clock_now_s() * 1e9),
    };
    sem_init(&writer.wake, 0, 0);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    writer.has_thread = pthread_create(&thread, NULL, keep_saving, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (writer.has_thread)
        pthread_detach(thread);
}

/* It takes no lock, as a signal handler may get here through exit(). */
void ta_writer_flush(void)
{
    if (!writer.has_thread) {
        save();
        return;
    }
    unsigned long ticket = ++writer.asked;
    double deadline_s = ta_clock_now_s() + PATIENCE_S;

    sem_post(&writer.wake);
    while (writer.served < ticket && !writer.stalled) {
        nanosleep(&(struct timespec){.tv_nsec = 500000}, NULL);
        if (ta_clock_passed(deadline_s))
            writer.stalled = true;
    }
}

void ta_writer_stop(void)
{
    writer.stopped = true;
    sem_post(&writer.wake);
}
