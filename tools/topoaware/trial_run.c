#include "tools/topoaware/trial_run.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/base/file.h"
#include "lib/base/limits.h"

int trial_runner_init(struct trial_runner *runner, struct ta_error *err)
{
    static const int held[] = {SIGCHLD, SIGINT,  SIGQUIT,
                               SIGTERM, SIGUSR1, SIGUSR2};
    struct sigaction hang_up;
    sigset_t signals;

    trial_input_init(&runner->input);
    sigemptyset(&signals);
    for (size_t i = 0; i < TA_COUNT(held); i++)
        sigaddset(&signals, held[i]);
    /* A held signal comes even if nohup has had it ignored. */
    if (!sigaction(SIGHUP, NULL, &hang_up) && hang_up.sa_handler != SIG_IGN)
        sigaddset(&signals, SIGHUP);
    signal(SIGCHLD, SIG_DFL);
    runner->signals = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
    runner->reports = memfd_create("reports", MFD_CLOEXEC);
    sigaddset(&signals, SIGPIPE);
    if (runner->signals < 0 || runner->reports < 0 ||
        sigprocmask(SIG_BLOCK, &signals, &runner->mask))
        return TA_FAIL_SYSTEM(err, "cannot prepare the runs");
    return 0;
}

void trial_runner_clear(struct trial_runner *runner)
{
    trial_input_clear(&runner->input);
    if (runner->signals >= 0)
        close(runner->signals);
    if (runner->reports >= 0)
        close(runner->reports);
}

/* A warning of the time limit is the program's to hear. Any other signal ends
 * the launcher with SIGTERM, as srun outlives one SIGINT. */
static void take_signals(struct trial_runner *runner, pid_t child)
{
    struct signalfd_siginfo info;

    while (read(runner->signals, &info, sizeof(info)) == sizeof(info)) {
        int number = (int)info.ssi_signo;
        bool ends = number != SIGUSR1 && number != SIGUSR2;

        if (number == SIGCHLD)
            continue;
        if (ends)
            runner->stopped_by = number;
        if (child > 0)
            kill(child, ends ? SIGTERM : number);
    }
}

static int check_not_stopped(const struct trial_runner *runner,
                             struct ta_error *err)
{
    return runner->stopped_by
               ? TA_FAIL(err, TA_OK, "stopped by signal %d", runner->stopped_by)
               : 0;
}

static pid_t start(struct trial_runner *runner, enum ta_trial_role role,
                   struct ta_error *err)
{
    int input = trial_input_open(&runner->input, err);
    char value[64];

    if (input < 0)
        return -1;
    snprintf(value, sizeof(value), "%c/proc/%d/fd/%d", role, getpid(),
             runner->reports);
    pid_t child = ftruncate(runner->reports, 0) ? -1 : fork();

    if (child == 0) {
        trial_runner_clear(runner);
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        sigprocmask(SIG_SETMASK, &runner->mask, NULL);
        _exit(dup2(input, STDIN_FILENO) < 0 ||
                      dup2(STDERR_FILENO, STDOUT_FILENO) < 0 ||
                      setenv(TA_TRIAL_VARIABLE, value, 1)
                  ? EXIT_FAILURE
                  : runner->launch(runner->context));
    }
    if (child < 0)
        ta_error_system(err, "cannot start a run");
    close(input);
    return child;
}

static int wait_for(struct trial_runner *runner, pid_t child,
                    struct ta_error *err)
{
    bool fed = true;
    int status = 0;

    while (waitpid(child, &status, WNOHANG) == 0) {
        struct pollfd watched[] = {{runner->signals, POLLIN, 0},
                                   trial_input_wait(&runner->input)};

        poll(watched, fed ? 2 : 1, -1);
        if (watched[1].revents && trial_input_feed(&runner->input, err)) {
            fed = false;
            kill(child, SIGTERM);
        }
        take_signals(runner, child);
    }
    take_signals(runner, 0);
    if (!fed || check_not_stopped(runner, err))
        return -1;
    if (WIFSIGNALED(status))
        return TA_FAIL(err, TA_OK, "the command was ended by signal %d",
                       WTERMSIG(status));
    if (WEXITSTATUS(status))
        return TA_FAIL(err, TA_OK, "the command failed with status %d",
                       WEXITSTATUS(status));
    return 0;
}

static bool same_command(struct ta_strings a, struct ta_strings b)
{
    for (uint32_t i = 0; a.count == b.count && i < a.count; i++)
        if (strcmp(a.at[i], b.at[i]) != 0)
            return false;
    return a.count == b.count;
}

/* A script may launch its step again if it did not start. The last counts. */
static int take_reports(struct ta_wire in, struct ta_step_record *record,
                        double *start_s, struct ta_error *err)
{
    if (!in.left)
        return TA_FAIL(err, TA_ENOTFOUND,
                       "the command made no step that topoaware could order; "
                       "give it no --distribution but block or topoaware");
    int status = ta_trial_take(&in, record, start_s, err);

    while (!status && in.left) {
        struct ta_step_record earlier = *record;

        *record = (struct ta_step_record){0};
        status = ta_trial_take(&in, record, start_s, err);
        if (!status &&
            !same_command(earlier.request.argv, record->request.argv))
            status =
                TA_FAIL(err, TA_EINPUT,
                        "the command made several steps; try one at a time");
        ta_step_record_clear(&earlier);
    }
    if (!status && record->request.coupled)
        return TA_FAIL(err, TA_EUNSUPPORTED,
                       "a step of several programs cannot be tried");
    return status;
}

int trial_runner_run(struct trial_runner *runner, enum ta_trial_role role,
                     struct ta_step_record *record, double *seconds,
                     struct ta_error *err)
{
    struct ta_buffer reports = {0};
    double start_s = 0;

    *record = (struct ta_step_record){0};
    take_signals(runner, 0);
    pid_t child =
        check_not_stopped(runner, err) ? -1 : start(runner, role, err);

    if (child < 0 || wait_for(runner, child, err))
        return -1;
    double end_s = ta_clock_now_s();

    lseek(runner->reports, 0, SEEK_SET);
    bool failed = ta_file_read_fd(runner->reports, "the launch's report",
                                  TA_MAX_FILE_BYTES, &reports, err) ||
                  take_reports(ta_wire_over(reports.data, reports.size), record,
                               &start_s, err);

    *seconds = end_s - start_s;
    ta_buffer_clear(&reports);
    if (failed)
        ta_step_record_clear(record);
    return failed ? -1 : 0;
}
