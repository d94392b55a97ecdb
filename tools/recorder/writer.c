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
#include "lib/record/dump.h"
#include "lib/record/settings.h"

#define PATIENCE_S 30
/* Snapshots grow rarer with the run's age: a kill loses at most its last
 * fifth, and a day's run writes about fifty times. */
#define AGE_PER_INTERVAL 4
/* A run that nobody asked to record writes when its age has doubled. */
#define FIRST_WATCHED_S 5
/* The whole job writes about this many snapshots a second, at most. */
#define SNAPSHOTS_PER_S 2000
/* Samples grow rarer too: 50 a second at first, and 10 after 100 seconds. */
#define LEAST_NAP_S 0.02
#define MOST_NAP_S 0.1
#define AGE_PER_NAP 1250

static struct {
    char path[PATH_MAX];
    struct ta_snapshot snapshot;
    struct ta_dump_places places;
    void (*encode)(struct ta_buffer *out);
    void (*sample)(double weight_s);
    double started_s;
    bool watched; /* by learning, which must not be noticed */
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
        writer.snapshot.rank == 0 && !writer.complained && !writer.watched) {
        /* Other ranks that fail are found missing when the job is over. */
        dprintf(STDERR_FILENO, "topoaware: recorder: %s\n", err.message);
        writer.complained = true;
    }
    ta_buffer_clear(&tally);
}

/* True if somebody asked for the thread before the time was up. */
static bool nap(double seconds)
{
    struct timespec until;

    clock_gettime(CLOCK_REALTIME, &until);
    long ns = until.tv_nsec + (long)(seconds * 1e9);

    until.tv_sec += ns / 1000000000;
    until.tv_nsec = ns % 1000000000;
    return sem_timedwait(&writer.wake, &until) == 0;
}

static void *keep_saving(void *unused)
{
    double started_s = writer.started_s;
    double least_s = (writer.watched ? FIRST_WATCHED_S : 1) +
                     (double)writer.snapshot.ranks / SNAPSHOTS_PER_S;
    double due_s = least_s;

    for (double age_s = 0;;) {
        double nap_s = LEAST_NAP_S + age_s / AGE_PER_NAP;

        nap_s = nap_s < MOST_NAP_S ? nap_s : MOST_NAP_S;
        bool woken = nap(nap_s);

        if (writer.stopped)
            return unused;
        if (!woken)
            writer.sample(nap_s);
        age_s = ta_clock_now_s() - started_s;
        if (!woken && age_s < due_s)
            continue;
        unsigned long asked = writer.asked;
        double interval_s = writer.watched ? age_s : age_s / AGE_PER_INTERVAL;

        save();
        writer.served = asked;
        writer.stalled = false;
        due_s = ta_clock_now_s() - started_s +
                (interval_s > least_s ? interval_s : least_s);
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
                     void (*encode)(struct ta_buffer *out),
                     void (*sample)(double weight_s))
{
    sigset_t all;
    sigset_t before;
    pthread_t thread;

    name_dump(folder);
    writer.started_s = ta_clock_now_s();
    writer.watched = ta_watched_in(folder).watch;
    writer.encode = encode;
    writer.sample = sample;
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
        /* Nothing could time this out. */
        if (!writer.watched)
            save();
        return;
    }
    unsigned long ticket = ++writer.asked;
    double now_s = ta_clock_now_s();
    double deadline_s =
        now_s + (writer.watched ? ta_watch_patience_s(now_s - writer.started_s)
                                : PATIENCE_S);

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
