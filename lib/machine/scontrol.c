#include "lib/machine/scontrol.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/base/text.h"

/* SLURM_TOPO_LEN cuts long lines, and SCONTROL_* change the format. */
static char **clean_environment(struct ta_error *err)
{
    size_t count = 0;

    while (environ[count])
        count++;
    char **kept = ta_alloc(count + 1, sizeof(*kept), err);

    for (size_t i = 0, n = 0; kept && i < count; i++) {
        struct ta_span entry = ta_span_of(environ[i]);

        if (!ta_span_starts(entry, "SLURM_TOPO_LEN=") &&
            !ta_span_starts(entry, "SLURM_JSON=") &&
            !ta_span_starts(entry, "SLURM_YAML=") &&
            !ta_span_starts(entry, "SCONTROL_"))
            kept[n++] = environ[i];
    }
    return kept;
}

static pid_t start(const char *program, const char *what, int output,
                   int errors, struct ta_error *err)
{
    const char *argv[] = {program, "--all", "show", what, NULL};
    char **environment = clean_environment(err);
    posix_spawn_file_actions_t actions;
    pid_t pid = -1;

    if (!environment)
        return -1;
    errno = posix_spawn_file_actions_init(&actions);
    if (!errno) {
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
        int cause = posix_spawnp(&pid, program, &actions, NULL, (char **)argv,
                                 environment);

        posix_spawn_file_actions_destroy(&actions);
        errno = cause;
    }
    if (errno) {
        ta_error_system(err, "cannot run %s", program);
        pid = -1;
    }
    free(environment);
    return pid;
}

/* Read both pipes to their ends. */
static int collect(int output, int errors, struct ta_buffer *texts[2],
                   double deadline_s, struct ta_error *err)
{
    struct pollfd pipes[2] = {{output, POLLIN, 0}, {errors, POLLIN, 0}};
    char chunk[16384];

    while (pipes[0].fd >= 0 || pipes[1].fd >= 0) {
        if (ta_clock_passed(deadline_s))
            return TA_FAIL(err, TA_ETIMEOUT, "no answer in time");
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
            if (texts[i]->size > TA_MAX_MACHINE_BYTES)
                return TA_FAIL(err, TA_ELIMIT, "more than %llu bytes",
                               TA_MAX_MACHINE_BYTES);
        }
    }
    return ta_buffer_check(texts[0], err) || ta_buffer_check(texts[1], err) ? -1
                                                                            : 0;
}

/* scontrol exits with 0 after some failures, such as an absent controller.
 * Having no topology it also calls an error. */
static int judge(int exit_status, const struct ta_buffer *text,
                 const char *errors, struct ta_error *err)
{
    if (strstr(errors, "No topology information"))
        return 0;
    if (exit_status == 0 && (text->size || !strstr(errors, "error")))
        return 0;
    return TA_FAIL(err, TA_ESYSTEM, "%.*s",
                   *errors ? (int)strcspn(errors, "\n") : -1,
                   *errors ? errors : "it failed without a word");
}

static int show(const char *program, const char *what, double deadline_s,
                struct ta_buffer *text, struct ta_error *err)
{
    struct ta_buffer errors = {0};
    struct ta_buffer *texts[] = {text, &errors};
    int ends[4] = {-1, -1, -1, -1};
    pid_t pid = -1;
    int exit_status = 0;

    ta_buffer_clear(text);
    if (pipe2(ends, O_CLOEXEC) || pipe2(ends + 2, O_CLOEXEC))
        ta_error_system(err, "cannot make a pipe");
    else
        pid = start(program, what, ends[1], ends[3], err);
    close(ends[1]);
    close(ends[3]);
    int status =
        pid < 0 ? -1 : collect(ends[0], ends[2], texts, deadline_s, err);

    if (pid >= 0 && status)
        kill(pid, SIGKILL);
    while (pid >= 0 && waitpid(pid, &exit_status, 0) < 0 && errno == EINTR)
        continue;
    if (!status)
        status = judge(exit_status, text, errors.data, err);
    if (pid >= 0 && status)
        ta_error_prefix(err, "scontrol show %s", what);
    close(ends[0]);
    close(ends[2]);
    ta_buffer_clear(&errors);
    return status;
}

static void list_partitions(const char *text, struct ta_buffer *lines)
{
    struct ta_span rest = ta_span_of(text);
    struct ta_span word;
    struct ta_span partition = {"", 0};
    size_t name_key = strlen("PartitionName=");
    size_t topology_key = strlen("Topology=");

    while (ta_span_word(&rest, "\n", &word)) {
        if (ta_span_starts(word, "PartitionName="))
            partition =
                (struct ta_span){word.at + name_key, word.size - name_key};
        else if (ta_span_starts(word, "Topology=") &&
                 !ta_span_is(word, "Topology=(null)"))
            ta_buffer_printf(lines, "%.*s %.*s\n", (int)partition.size,
                             partition.at, (int)(word.size - topology_key),
                             word.at + topology_key);
    }
}

int ta_scontrol_read(const char *program, double deadline_s,
                     struct ta_scontrol *result, struct ta_error *err)
{
    struct ta_buffer partitions = {0};
    int status;

    if (!program)
        program = "scontrol";
    /* Releases before 25.05 have no topoconf. */
    if (show(program, "topoconf", deadline_s, &result->text, NULL) == 0 &&
        strstr(result->text.data, "nodes:")) {
        status = show(program, "partitions", deadline_s, &partitions, err);
        if (!status)
            list_partitions(partitions.data, &result->partitions);
    } else {
        status = show(program, "topology", deadline_s, &result->text, err);
        if (!status &&
            strspn(result->text.data, " \t\r\n") == result->text.size)
            ta_buffer_truncate(&result->text, 0);
    }
    ta_buffer_clear(&partitions);
    return status ? -1 : ta_buffer_check(&result->partitions, err);
}

void ta_scontrol_clear(struct ta_scontrol *result)
{
    ta_buffer_clear(&result->text);
    ta_buffer_clear(&result->partitions);
}

void ta_scontrol_topology_of(const char *partitions, const char *partition,
                             char topology[TA_MAX_NAME_BYTES + 1])
{
    struct ta_lines lines = {.rest = ta_span_of(partitions)};
    size_t size = partition ? strlen(partition) : 0;
    struct ta_span line;

    *topology = '\0';
    while (size && ta_lines_next(&lines, &line))
        if (line.size > size && line.at[size] == ' ' &&
            memcmp(line.at, partition, size) == 0)
            snprintf(topology, TA_MAX_NAME_BYTES + 1, "%.*s",
                     (int)(line.size - size - 1), line.at + size + 1);
}
