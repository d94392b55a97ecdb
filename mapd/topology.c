#include "mapd/topology.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/machine/scontrol.h"
#include "mapd/log.h"

#define SURVEY_S 30.0
#define RETRY_S 10.0
/* With a machine in hand, a slow controller should not slow down steps. */
#define RENEWAL_PATIENCE_S 2.0

void topology_init(struct topology *topology, const struct settings *settings)
{
    *topology = (struct topology){.settings = settings,
                                  .text = -1,
                                  .process = process_none(),
                                  .next_text = -1};
}

static void end_survey(struct topology *topology)
{
    process_stop(&topology->process);
    if (topology->next_text >= 0)
        close(topology->next_text);
    topology->next_text = -1;
}

void topology_clear(struct topology *topology)
{
    end_survey(topology);
    if (topology->text >= 0)
        close(topology->text);
    free(topology->survey.storage);
    topology_init(topology, topology->settings);
}

static void fail(struct topology *topology, const struct ta_error *err)
{
    if (strcmp(topology->failure.message, err->message) != 0)
        log_line("cannot read the machine%s: %s",
                 topology->known ? ", so keeping the last good one" : "",
                 err->message);
    topology->failure = *err;
    topology->stale_s =
        ta_clock_now_s() + fmin(RETRY_S, topology->settings->refresh_s);
}

/* Records name the file, so it must be found from any folder. */
static const char *name_source(struct topology *topology, char path[PATH_MAX])
{
    const char *file = topology->settings->machine;

    topology->file = (struct stat){0};
    if (!file)
        return MACHINE_FROM_SLURM;
    stat(file, &topology->file);
    return *file != '/' && realpath(file, path) ? path : file;
}

void topology_survey(struct topology *topology)
{
    const struct settings *settings = topology->settings;
    char path[PATH_MAX];
    const char *source = name_source(topology, path);
    struct ta_error err;

    end_survey(topology);
    topology->started_s = ta_clock_now_s();
    topology->next_text =
        memfd_create("machine", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (topology->next_text < 0)
        ta_error_system(&err, "cannot make a file in memory");
    if (topology->next_text < 0 ||
        process_start(&topology->process, &settings->worker, PROCESS_SURVEY,
                      (int[]){-1, topology->next_text, -1, -1},
                      topology->started_s + SURVEY_S + 1, &err)) {
        end_survey(topology);
        fail(topology, &err);
        return;
    }
    task_encode(&topology->process.stream.out,
                &(struct task){.machine = source,
                               .routing = settings->routing,
                               .assume = settings->assume,
                               .deadline_s = topology->started_s + SURVEY_S,
                               .scontrol = settings->scontrol,
                               .partitions = settings->partitions.data});
}

static bool file_changed(const struct topology *topology)
{
    struct stat now = {0};

    if (!topology->settings->machine)
        return false;
    stat(topology->settings->machine, &now);
    return now.st_ino != topology->file.st_ino ||
           now.st_size != topology->file.st_size ||
           now.st_ctim.tv_sec != topology->file.st_ctim.tv_sec ||
           now.st_ctim.tv_nsec != topology->file.st_ctim.tv_nsec;
}

static bool is_surveying(const struct topology *topology)
{
    return topology->next_text >= 0;
}

void topology_renew(struct topology *topology)
{
    if (file_changed(topology) ||
        (!is_surveying(topology) && ta_clock_passed(topology->stale_s)))
        topology_survey(topology);
}

double topology_patience_s(const struct topology *topology, double deadline_s)
{
    double wait_s = (deadline_s - topology->started_s) / 2;
    bool can_do_without = topology->known || topology->failure.code != TA_OK;

    if (!is_surveying(topology))
        return 0;
    return topology->started_s +
           (can_do_without ? fmin(wait_s, RENEWAL_PATIENCE_S) : wait_s);
}

/* Takes the survey. */
static void adopt(struct topology *topology, struct survey *survey)
{
    bool news = !topology->known || topology->failure.code != TA_OK ||
                memcmp(&survey->hash, &topology->survey.hash,
                       sizeof(survey->hash)) != 0;

    fcntl(topology->next_text, F_ADD_SEALS,
          F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL);
    if (topology->text >= 0)
        close(topology->text);
    topology->text = topology->next_text;
    topology->next_text = -1;
    free(topology->survey.storage);
    topology->survey = *survey;
    topology->known = true;
    topology->failure = (struct ta_error){0};
    topology->stale_s = ta_clock_now_s() + topology->settings->refresh_s;
    if (news && strcmp(survey->machine, MACHINE_NONE) != 0)
        log_line("machine: %u nodes, from %s", survey->nodes, survey->machine);
    else if (news)
        log_line("machine: Slurm has no topology, so ranks are only grouped by "
                 "node");
    for (uint32_t i = 0; news && i < survey->warnings.count; i++)
        log_line("warning: %s", survey->warnings.at[i]);
}

static void take_survey(struct topology *topology, const struct ta_buffer *body)
{
    struct survey survey;
    struct ta_error err;

    if (survey_decode(body->data, body->size, &survey, &err) == 0 &&
        !*survey.failure) {
        adopt(topology, &survey);
        return;
    }
    if (survey.storage)
        ta_error_set(&err, TA_EINPUT, "%s", survey.failure);
    free(survey.storage);
    fail(topology, &err);
}

void topology_watch(struct topology *topology, struct waits *waits)
{
    process_watch(&topology->process, waits);
}

void topology_step(struct topology *topology)
{
    struct stream *stream = &topology->process.stream;
    bool ended = process_ended(&topology->process);
    enum stream_event event;
    struct ta_error err;

    do
        event = stream_read(stream, TA_FRAME_BIT(TA_FRAME_SURVEY), NULL);
    while (event == STREAM_PIECE || event == STREAM_HEADER);
    if (event == STREAM_FRAME) {
        take_survey(topology, &stream->body);
        if (topology->next_text >= 0)
            close(topology->next_text);
        topology->next_text = -1;
    }
    if (event != STREAM_WAIT)
        stream_close(stream);
    if (ended && is_surveying(topology)) {
        process_describe(&topology->process, &err);
        fail(topology, &err);
        end_survey(topology);
    }
}

void topology_describe(const struct topology *topology, const char *partition,
                       char name[TA_MAX_NAME_BYTES + 1], struct task *task)
{
    ta_scontrol_topology_of(topology->known ? topology->survey.partitions : "",
                            partition, name);
    task->machine = topology->known ? topology->survey.machine : MACHINE_NONE;
    task->machine_hash = topology->survey.hash;
    task->topology = name;
    task->routing = topology->survey.routing;
    task->assume = topology->survey.assume;
    task->note = topology->known
                     ? ""
                     : "mapd could not get the topology, so ranks are "
                       "only grouped by node";
}
