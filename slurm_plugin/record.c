#include "slurm_plugin/record.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/launch/process.h"
#include "lib/launch/watch.h"
#include "lib/record/settings.h"
#include "slurm_plugin/env.h"
#include "slurm_plugin/log.h"
#include "slurm_plugin/signals.h"

#define FOLDER_VARIABLE TA_ENV_PREFIX "FOLDER"
#define LINE_START "topoaware: "
#define PREPARE_S 10
#define REGISTER_S 60
#define OUTPUT_BYTES 16384

static const char *name;
static char *folder; /* NULL unless the step is being recorded */
static struct ta_watch_run learning;
static int exit_status;

/* SPANK does not tell how a step ended. srun calls its last hook from an exit
 * handler that it set up before this one, and which therefore runs later. */
static void note_exit(int status, void *unused)
{
    (void)unused;
    exit_status = status & 0xff;
}

/* False if the deadline passed, or a signal asks srun to stop. */
static bool read_output(int socket, double deadline_s, int stop,
                        char output[OUTPUT_BYTES])
{
    struct pollfd watched[] = {{socket, POLLIN, 0}, {stop, POLLIN, 0}};
    size_t used = 0;

    for (;;) {
        int ready = poll(watched, 2, ta_clock_left_ms(deadline_s));

        if (ready < 0 && errno == EINTR)
            continue;
        if (ready <= 0 || !watched[0].revents)
            return false;
        ssize_t got = read(socket, output + used, OUTPUT_BYTES - 1 - used);

        if (got <= 0)
            return true;
        used += (size_t)got;
        output[used] = '\0';
    }
}

/* Start `topoaware record --name NAME SETTING OPTION VALUE WORD...`, with its
 * output on the socket. It must outlive srun's end of that. */
static int start(struct ta_process *child, const char *setting,
                 const char *option, const char *value, struct ta_strings words,
                 struct ta_error *err)
{
    static const char script[] = "trap '' PIPE; exec \"$0\" \"$@\" >&0 2>&0";
    static const char program[] = TA_BINDIR "/topoaware";
    const char *head[] = {"/bin/sh", "-c", script,  program, "record",
                          "--name",  name, setting, option,  value};
    const char **argv =
        ta_alloc(TA_COUNT(head) + words.count + 1, sizeof(*argv), err);

    if (!argv)
        return -1;
    memcpy(argv, head, sizeof(head));
    for (uint32_t i = 0; i < words.count; i++)
        argv[TA_COUNT(head) + i] = words.at[i];
    int status = ta_process_start(child, (char *const *)argv, err);

    free(argv);
    return status;
}

static void relay(char *output)
{
    for (char *line; (line = strsep(&output, "\n"));) {
        if (strncmp(line, LINE_START, strlen(LINE_START)) == 0)
            line += strlen(LINE_START);
        if (*line)
            ta_log("%s", line);
    }
}

static const char *get_variable(void *remote, const char *variable)
{
    return ta_env_get(remote, variable);
}

static int set_variable(void *remote, const char *variable, const char *value)
{
    return ta_env_set(remote, variable, value) ? 0 : -1;
}

/* The child prints the folder's path, or says why there is none. */
static int prepare(const struct ta_component *component, struct ta_error *err)
{
    char setting[sizeof("--chdir=") + PATH_MAX];
    char output[OUTPUT_BYTES] = "";
    struct ta_process child;

    snprintf(setting, sizeof(setting), "--chdir=%s",
             component->folder ? component->folder : ".");
    if (start(&child, setting, "--prepare", "--", component->command, err))
        return -1;
    int stop = ta_signals_watch();
    bool done =
        read_output(child.socket, ta_clock_now_s() + PREPARE_S, stop, output);
    size_t size = strlen(output);

    if (stop >= 0)
        close(stop);
    ta_process_end(&child, !done);
    if (!done || !size)
        return TA_FAIL(err, TA_ETIMEOUT,
                       "no folder was made for it within %d s", PREPARE_S);
    if (output[0] != '/') {
        relay(output);
        return 0;
    }
    folder = strndup(output, size - 1);
    on_exit(note_exit, NULL);
    /* The first reaches nodes without the plugin, the second any --export. */
    if (!folder || ta_recording_switch_on(NULL, folder, NULL) ||
        !ta_env_set(NULL, FOLDER_VARIABLE, folder))
        return TA_FAIL(err, TA_ESYSTEM, "cannot set the tasks' environment");
    return 0;
}

void ta_record_begin(spank_t spank, const struct ta_step *step)
{
    struct ta_error err;
    uint32_t id = 0;

    for (unsigned i = 0; i < step->count && !name; i++)
        name = step->components[i].choice.option[TA_OPTION_RECORD];
    spank_get_item(spank, S_JOB_STEPID, &id);
    if (!name || id == SLURM_INTERACTIVE_STEP) /* salloc's shell */
        return;
    if (step->count > 1)
        ta_log("%s will not be recorded: for a heterogeneous step, use "
               "topoaware record --name NAME -- srun ...",
               name);
    else if (prepare(&step->components[0], &err))
        ta_log("%s will not be recorded: %s", name, err.message);
}

/* Only slurmstepd adds the recorder, so a node that lacks it is not disturbed.
 */
void ta_record_watch(const char *run_folder, bool applied)
{
    ta_watch_begin(&learning, run_folder, applied);
    if (!learning.folder)
        return;
    on_exit(note_exit, NULL);
    ta_env_set(NULL, FOLDER_VARIABLE, learning.folder);
}

void ta_record_task(spank_t remote)
{
    struct ta_environment environment = {get_variable, set_variable, remote};
    const char *value = ta_env_get(remote, FOLDER_VARIABLE);
    char *path = value ? strdup(value) : NULL;

    if (path && ta_watched_in(path).watch)
        ta_watch_switch_on(&environment, path);
    else if (path)
        ta_recording_switch_on(&environment, path, NULL);
    free(path);
}

void ta_record_end(void)
{
    char setting[32];
    char output[OUTPUT_BYTES] = "";
    struct ta_process child;
    struct ta_error err;

    ta_watch_end(&learning, exit_status);
    if (!folder)
        return;
    snprintf(setting, sizeof(setting), "--status=%d", exit_status);
    if (start(&child, setting, "--finish", folder, (struct ta_strings){0},
              &err)) {
        ta_log("%s was not registered: %s", name, err.message);
    } else {
        bool done = read_output(child.socket, ta_clock_now_s() + REGISTER_S, -1,
                                output);

        relay(output);
        if (!done)
            ta_log("%s is not registered yet; if it never is, run: topoaware "
                   "record --name %s --recover --finish %s",
                   name, name, folder);
        ta_process_end(&child, false);
    }
    free(folder);
    folder = NULL;
}
