#include "mapd/process.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/base/descriptors.h"

#define CANNOT_START 127
#define BACKGROUND_NICER_BY 9

struct process process_none(void)
{
    return (struct process){.stream = stream_over(-1)};
}

/* The sources are first moved clear of the numbers that they are to get. */
static int arrange_descriptors(int socket, const int *files)
{
    int null = open("/dev/null", O_RDWR);
    int sources[WORKER_FDS] = {socket, null, null};

    for (int fd = WORKER_PROFILE; fd < WORKER_FDS; fd++)
        sources[fd] =
            files[fd - WORKER_PROFILE] < 0 ? null : files[fd - WORKER_PROFILE];
    for (int fd = 0; fd < WORKER_FDS; fd++)
        sources[fd] = fcntl(sources[fd], F_DUPFD, WORKER_FDS);
    for (int fd = 0; fd < WORKER_FDS; fd++)
        if (sources[fd] < 0 || dup2(sources[fd], fd) < 0)
            return -1;
    ta_close_from(WORKER_FDS);
    return 0;
}

/* A mapping sees of mapd's environment only what loads and checks it. */
static void keep_variables(char **kept, size_t room)
{
    static const char *const names[] = {
        "LD_LIBRARY_PATH=", "ASAN_OPTIONS=", "UBSAN_OPTIONS=", "TSAN_OPTIONS="};
    size_t count = 0;

    kept[count++] = "SCOTCH_PTHREAD_NUMBER=1";
    for (char **entry = environ; *entry; entry++)
        for (size_t i = 0; i < TA_COUNT(names) && count + 1 < room; i++)
            if (strncmp(*entry, names[i], strlen(names[i])) == 0)
                kept[count++] = *entry;
    kept[count] = NULL;
}

/* By now a job may be running on this node. If memory runs out, the kernel is
 * to kill the worker first. */
static void stand_back(void)
{
    int fd = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);

    if (fd >= 0)
        (void)!write(fd, "1000", 4);
    (void)!nice(BACKGROUND_NICER_BY);
}

static void become_worker(const struct worker_settings *worker,
                          enum process_role role, int socket, const int *files,
                          pid_t parent)
{
    const char *argv[] = {worker->program,
                          role == PROCESS_SURVEY ? "survey" : "map", NULL};
    char *variables[8];
    sigset_t none;

    sigemptyset(&none);
    if (setpgid(0, 0) || prctl(PR_SET_PDEATHSIG, SIGKILL) ||
        getppid() != parent || arrange_descriptors(socket, files) ||
        sigprocmask(SIG_SETMASK, &none, NULL))
        return;
    if (role != PROCESS_SURVEY) {
        if (CPU_COUNT(&worker->cpus) &&
            sched_setaffinity(0, sizeof(worker->cpus), &worker->cpus))
            return;
        if (getpriority(PRIO_PROCESS, 0) < (int)worker->nice)
            setpriority(PRIO_PROCESS, 0, (int)worker->nice);
    }
    if (role == PROCESS_BACKGROUND)
        stand_back();
    keep_variables(variables, TA_COUNT(variables));
    execve(worker->program, (char **)argv,
           role == PROCESS_SURVEY ? environ : variables);
}

int process_start(struct process *process, const struct worker_settings *worker,
                  enum process_role role,
                  const int files[WORKER_FDS - WORKER_PROFILE], double kill_s,
                  struct ta_error *err)
{
    pid_t parent = getpid();
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return TA_FAIL_SYSTEM(err, "mapd cannot start a worker");
    pid_t pid = fork();

    if (pid == 0) {
        become_worker(worker, role, ends[1], files, parent);
        _exit(CANNOT_START);
    }
    if (pid < 0)
        ta_error_system(err, "mapd cannot start a worker");
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        return -1;
    }
    /* Whichever side runs first, the group exists before anyone kills it. */
    setpgid(pid, pid);
    *process = (struct process){
        .pid = pid, .stream = stream_over(ends[0]), .kill_s = kill_s};
    return 0;
}

void process_watch(struct process *process, struct waits *waits)
{
    stream_watch(&process->stream, POLLIN, waits);
    if (process->pid && !process->killed)
        waits_until(waits, process->kill_s);
}

bool process_ended(struct process *process)
{
    if (!process->pid)
        return true;
    stream_flush(&process->stream);
    if (waitpid(process->pid, &process->exit_status, WNOHANG) != 0) {
        process->pid = 0;
        process->stream.ready = POLLIN;
        return true;
    }
    if (!process->killed && ta_clock_passed(process->kill_s)) {
        kill(-process->pid, SIGKILL);
        process->killed = true;
    }
    return false;
}

void process_describe(const struct process *process, struct ta_error *err)
{
    int status = process->exit_status;

    if (process->killed)
        ta_error_set(err, TA_ESYSTEM, "mapd's worker was stopped");
    else if (WIFSIGNALED(status))
        ta_error_set(err, TA_ESYSTEM, "mapd's worker died (%s)",
                     strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) == CANNOT_START)
        ta_error_set(
            err, TA_ESYSTEM,
            "mapd's worker could not start: check its program and CPUs");
    else
        ta_error_set(err, TA_ESYSTEM,
                     "mapd's worker ended early, with status %d",
                     WEXITSTATUS(status));
}

void process_stop(struct process *process)
{
    if (process->pid) {
        kill(-process->pid, SIGKILL);
        waitpid(process->pid, NULL, 0);
    }
    stream_close(&process->stream);
    *process = process_none();
}
