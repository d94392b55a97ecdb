#include "lib/base/program.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/clock.h"

/* Time for a program to tidy up when asked to end, as srun does its job. */
#define GRACE_S 1.0
#define LINGER_S 2.0

/* Returns an errno value. */
static int start(const char *const *argv, char *const *environment, int output,
                 int errors, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);

    if (error)
        return error;
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null",
                                     O_RDONLY, 0);
    error = posix_spawnp(pid, argv[0], &actions, NULL, (char **)argv,
                         environment ? environment : environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* Read both pipes to their ends. Gives 1 if the program lingers. */
static int collect(int output, int errors, double deadline_s,
                   uint64_t max_bytes, struct ta_program_result *result,
                   struct ta_error *err)
{
    struct pollfd pipes[] = {{output, POLLIN, 0}, {errors, POLLIN, 0}};
    struct ta_buffer *texts[] = {&result->output, &result->errors};
    double start_s = ta_clock_now_s();
    bool complete = false;
    char chunk[16384];

    while (pipes[0].fd >= 0 || pipes[1].fd >= 0) {
        if (!complete && result->is_complete && texts[0]->size &&
            result->is_complete(texts[0], result->context)) {
            double end_s = 2 * ta_clock_now_s() - start_s + LINGER_S;

            complete = true;
            deadline_s = end_s < deadline_s ? end_s : deadline_s;
        }
        if (ta_clock_passed(deadline_s))
            return complete ? 1
                            : TA_FAIL(err, TA_ETIMEOUT, "no answer in time");
        if (poll(pipes, 2, ta_clock_left_ms(deadline_s)) <= 0)
            continue;
        for (size_t i = 0; i < 2; i++) {
            if (!pipes[i].revents)
                continue;

            ssize_t got = read(pipes[i].fd, chunk, sizeof(chunk));

            if (got > 0)
                ta_buffer_add(texts[i], chunk, (size_t)got);
            else if (got == 0 || errno != EINTR)
                pipes[i].fd = -1;
            if (texts[i]->size > max_bytes)
                return TA_FAIL(err, TA_ELIMIT, "more than %" PRIu64 " bytes",
                               max_bytes);
        }
    }
    return ta_buffer_check(texts[0], err) ? -1 : ta_buffer_check(texts[1], err);
}

static void end(pid_t pid)
{
    double deadline_s = ta_clock_now_s() + GRACE_S;
    siginfo_t ended = {0};

    kill(pid, SIGTERM);
    while (!waitid(P_PID, pid, &ended, WEXITED | WNOHANG | WNOWAIT) &&
           !ended.si_pid && !ta_clock_passed(deadline_s))
        poll(NULL, 0, 10);
    kill(pid, SIGKILL);
}

int ta_program_run(const char *const *argv, char *const *environment,
                   double deadline_s, uint64_t max_bytes,
                   struct ta_program_result *result, struct ta_error *err)
{
    int output[2] = {-1, -1};
    int errors[2] = {-1, -1};
    pid_t pid = 0;
    int status = -1;
    int error = pipe2(output, O_CLOEXEC) || pipe2(errors, O_CLOEXEC)
                    ? errno
                    : start(argv, environment, output[1], errors[1], &pid);

    close(output[1]);
    close(errors[1]);
    if (error) {
        errno = error;
        ta_error_system(err, "cannot run %s", argv[0]);
    } else {
        status =
            collect(output[0], errors[0], deadline_s, max_bytes, result, err);
        if (status)
            end(pid);
        while (waitpid(pid, &result->status, 0) < 0 && errno == EINTR)
            continue;
        if (status > 0)
            status = result->status = 0;
    }
    close(output[0]);
    close(errors[0]);
    return status;
}

void ta_program_clear(struct ta_program_result *result)
{
    ta_buffer_clear(&result->output);
    ta_buffer_clear(&result->errors);
}
