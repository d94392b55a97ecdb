#include "tools/recorder/recorder.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/application/container.h"
#include "lib/base/buffer.h"
#include "lib/base/clock.h"
#include "lib/base/file.h"
#include "lib/base/span.h"
#include "lib/record/dump.h"
#include "lib/record/settings.h"
#include "tools/recorder/entry.h"
#include "tools/recorder/gaps.h"
#include "tools/recorder/io.h"
#include "tools/recorder/usage.h"
#include "tools/recorder/writer.h"

#define RELAXED memory_order_relaxed
#define MAX_COMMAND_BYTES 16777216
#define MAX_SKIP_S 1e9

struct ta_tally ta_recorder_tally;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool running;
static pid_t owner;     /* a forked child is not the rank */
static bool threaded;   /* MPI_THREAD_MULTIPLE */
static bool any_thread; /* that, or MPI_THREAD_SERIALIZED */
static pthread_t main_thread;
static bool paused;        /* by MPI_Pcontrol */
static bool late_calls;    /* the lock was taken since MPI_Finalize began */
static uint64_t opens_ns;  /* the end of the time to skip */
static atomic_bool opened; /* that time has passed */
static atomic_uint inside; /* threads that are in MPI */
static uint64_t accounted_ns;
static double sampled_s; /* inside the window */
static double sampled_in_mpi_s;

void ta_recorder_lock(void)
{
    pthread_mutex_lock(&lock);
    late_calls = true;
}

void ta_recorder_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

bool ta_recorder_lock_outside(void)
{
    if (ta_entry_guarded || !running)
        return false;
    ta_recorder_lock();
    return true;
}

static uint64_t now_ns(void)
{
    return (uint64_t)(ta_clock_now_s() * 1e9);
}

bool ta_recorder_counting(void)
{
    if (!opened && now_ns() >= opens_ns)
        opened = true;
    return !paused && opened;
}

bool ta_recorder_alone(void)
{
    return !threaded && !paused && opened;
}

/* The window has not been paused or resumed since the last call. */
static void account_time(void)
{
    uint64_t to_ns = now_ns();
    uint64_t from_ns = accounted_ns > opens_ns ? accounted_ns : opens_ns;

    if (!paused && !ta_recorder_tally.finished && to_ns > from_ns)
        ta_recorder_tally.run_ns += to_ns - from_ns;
    accounted_ns = to_ns;
}

/* Reading even a coarse clock twice a call would add a tenth to the latency of
 * shared memory. So the writer's thread looks in from time to time instead. */
static void sample(double weight_s)
{
    bool in_mpi = inside > 0;

    pthread_mutex_lock(&lock);
    account_time();
    if (ta_recorder_counting() && !ta_recorder_tally.finished) {
        sampled_s += weight_s;
        sampled_in_mpi_s += in_mpi ? weight_s : 0;
    }
    pthread_mutex_unlock(&lock);
}

static void cross(bool inward)
{
    ta_entry_guarded = inward;
    if (threaded)
        atomic_fetch_add_explicit(&inside, inward ? 1U : -1U, RELAXED);
    else
        atomic_store_explicit(&inside, inward, RELAXED);
}

/* The rare cases are functions of their own, to keep each call's path short. */
__attribute__((noinline)) static bool is_main_thread(void)
{
    return pthread_equal(pthread_self(), main_thread);
}

static void open_gap(const void *caller)
{
    if (!ta_recorder_tally.sketch_only && (!any_thread || is_main_thread()))
        ta_gap_open(caller);
}

__attribute__((cold, noinline)) static void count_gap(void)
{
    uint64_t ns = ta_gap_close();

    pthread_mutex_lock(&lock);
    if (ta_recorder_counting() && !ta_recorder_tally.finished)
        ta_epochs_compute(&ta_recorder_tally.epochs, ns);
    pthread_mutex_unlock(&lock);
}

static void close_gap(void)
{
    if ((!any_thread || is_main_thread()) && ta_gap_timed)
        count_gap();
}

bool ta_call_enter(struct ta_call *call)
{
    if (ta_entry_guarded || !running)
        return false;
    call->plan = NULL;
    cross(true);
    close_gap();
    return true;
}

void ta_call_leave(const void *caller)
{
    cross(false);
    open_gap(caller);
}

static void encode(struct ta_buffer *out)
{
    struct ta_tally *tally = &ta_recorder_tally;
    uint64_t peak_bytes = ta_usage_peak_bytes();
    uint64_t file_bytes = ta_usage_file_bytes();

    pthread_mutex_lock(&lock);
    tally->peak_bytes = peak_bytes;
    /* The kernel's count includes what MPI-IO did on this rank. */
    tally->file_bytes = file_bytes > ta_io_bytes() ? file_bytes : ta_io_bytes();
    account_time();
    double share = sampled_s > 0 ? sampled_in_mpi_s / sampled_s : 0;

    tally->mpi_ns =
        share < 1 ? (uint64_t)(share * (double)tally->run_ns) : tally->run_ns;
    ta_tally_encode(tally, out);
    pthread_mutex_unlock(&lock);
}

static void read_window(void)
{
    const char *skip = getenv(TA_ENV_RECORD_SKIP);
    const char *pause = getenv(TA_ENV_RECORD_PAUSED);
    double skip_s = 0;

    if (skip && *skip &&
        (!ta_span_double(ta_span_of(skip), &skip_s) || skip_s < 0 ||
         skip_s > MAX_SKIP_S)) {
        ta_error_set(&ta_recorder_tally.fault, TA_EINPUT,
                     TA_ENV_RECORD_SKIP "=%.40s is not a number of seconds",
                     skip);
        skip_s = 0;
    }
    paused = pause && strcmp(pause, "1") == 0;
    if (pause && *pause && !paused && strcmp(pause, "0") != 0)
        ta_error_set(&ta_recorder_tally.fault, TA_EINPUT,
                     TA_ENV_RECORD_PAUSED "=%.40s is neither 0 nor 1", pause);
    accounted_ns = now_ns();
    opens_ns = accounted_ns + (uint64_t)(skip_s * 1e9);
}

static void note_library(char line[TA_MPI_LIBRARY_BYTES])
{
    char version[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    int size;

    PMPI_Get_library_version(version, &size);
    snprintf(line, TA_MPI_LIBRARY_BYTES, "%.*s", (int)strcspn(version, "\n"),
             version);
    for (char *tab = line; (tab = strchr(tab, '\t'));)
        *tab = ' ';
}

/* Every rank gives a hash of its command, which shows coupled programs. */
static void note_command(struct ta_tally *tally, bool in_full)
{
    char path[PATH_MAX];

    ta_file_read("/proc/self/cmdline", MAX_COMMAND_BYTES, &tally->argv, NULL);
    const char *command = tally->argv.size ? tally->argv.data : "";
    /* srun --bcast names each node's copy after that node. */
    size_t skipped = strstr(command, "slurm_bcast_") ? strlen(command) : 0;

    tally->command_hash =
        ta_dump_hash(command + skipped, tally->argv.size - skipped);
    if (!in_full) {
        ta_buffer_clear(&tally->argv);
        return;
    }
    const char *image = getenv(TA_ENV_RECORD_IMAGE);
    ssize_t size = readlink("/proc/self/exe", path, sizeof(path));

    if (image && ta_container_owns(command))
        ta_buffer_printf(&tally->executable, TA_CONTAINER_PATH, image,
                         basename(command));
    else if (size > 0)
        ta_buffer_add(&tally->executable, path, (size_t)size);
    if (getcwd(path, sizeof(path)))
        ta_buffer_puts(&tally->folder, path);
}

static bool takes_part(struct ta_watched watched, uint32_t rank, uint32_t ranks)
{
    struct ta_tally *tally = &ta_recorder_tally;

    tally->rank = rank;
    tally->sampled = ta_sketch_samples(rank, ranks);
    tally->sketch_only = watched.watch == TA_WATCH_CHECK;
    return !watched.watch ||
           (watched.ranks == ranks && (tally->sampled || !tally->sketch_only));
}

void ta_recorder_start(void)
{
    const char *folder = getenv(TA_ENV_RECORD_FOLDER);
    MPI_Comm parent = MPI_COMM_NULL;
    int initialized = 0;
    int rank = 0;
    int ranks = 0;
    int level = MPI_THREAD_MULTIPLE;

    /* The call may have been to a library's serial stand-in for MPI. */
    if (owner || !folder || PMPI_Initialized(&initialized) || !initialized)
        return;
    owner = getpid();
    /* Spawned processes are another job, with its own rank 0. */
    PMPI_Comm_get_parent(&parent);
    if (parent != MPI_COMM_NULL)
        return;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (!takes_part(ta_watched_in(folder), (uint32_t)rank, (uint32_t)ranks))
        return;
    PMPI_Query_thread(&level);
    threaded = level == MPI_THREAD_MULTIPLE;
    any_thread = level >= MPI_THREAD_SERIALIZED;
    main_thread = pthread_self();
    if (rank == 0)
        note_library(ta_recorder_tally.mpi_library);
    note_command(&ta_recorder_tally,
                 rank == 0 && !ta_recorder_tally.sketch_only);
    read_window();
    ta_usage_start();
    ta_writer_start(folder, rank, ranks, encode, sample);
    ta_gaps_start((uint64_t)rank);
    open_gap(NULL);
    running = true;
}

/* Also for a program that exits without MPI_Finalize. */
__attribute__((destructor)) void ta_recorder_save(void)
{
    if (running && getpid() == owner)
        ta_writer_flush();
}

void ta_recorder_control(int level)
{
    if (level == 2)
        ta_recorder_save();
    if ((level != 0 && level != 1) || ta_entry_guarded || !running)
        return;
    close_gap();
    ta_recorder_lock();
    account_time();
    paused = level == 0;
    ta_recorder_unlock();
    open_gap(NULL);
}

/* Save before MPI_Finalize: once one rank is through it and exits with a
 * failure, the launcher kills the rest. */
void ta_recorder_finish(void)
{
    if (!running)
        return;
    close_gap();
    pthread_mutex_lock(&lock);
    if (ta_entry_guarded)
        ta_error_set(&ta_recorder_tally.fault, TA_EUNSUPPORTED,
                     "an MPI call never returned, as after an exception");
    account_time();
    ta_recorder_tally.finished = true;
    late_calls = false;
    pthread_mutex_unlock(&lock);
    ta_recorder_save();
}

/* MPI_Finalize runs the application's callbacks, which may communicate. */
void ta_recorder_stop(void)
{
    if (!running)
        return;
    if (late_calls)
        ta_recorder_save();
    running = false;
    ta_writer_stop();
}

uint64_t ta_bytes_of(MPI_Count count, MPI_Datatype type)
{
    MPI_Count size = 0;

    if (count <= 0 || type == MPI_DATATYPE_NULL)
        return 0;
    PMPI_Type_size_x(type, &size);
    return size > 0 ? (uint64_t)count * (uint64_t)size : 0;
}
