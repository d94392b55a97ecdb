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

void site_init(struct site *site, const struct settings *settings)
{
    *site = (struct site){.settings = settings,
                          .text = -1,
                          .process = process_none(),
                          .next_text = -1};
}

static void end_survey(struct site *site)
{
    process_stop(&site->process);
    if (site->next_text >= 0)
        close(site->next_text);
    site->next_text = -1;
}

void site_clear(struct site *site)
{
    end_survey(site);
    if (site->text >= 0)
        close(site->text);
    free(site->survey.storage);
    site_init(site, site->settings);
}

static void fail(struct site *site, const struct ta_error *err)
{
    if (strcmp(site->failure.message, err->message) != 0)
        log_line("cannot read the machine%s: %s",
                 site->known ? ", so keeping the last good one" : "",
                 err->message);
    site->failure = *err;
    site->stale_s = ta_clock_now_s() + fmin(RETRY_S, site->settings->refresh_s);
}

/* Records name the file, so it must be found from any folder. */
static const char *name_source(struct site *site, char path[PATH_MAX])
{
    const char *file = site->settings->machine;

    site->file = (struct stat){0};
    if (!file)
        return MACHINE_FROM_SLURM;
    stat(file, &site->file);
    return *file != '/' && realpath(file, path) ? path : file;
}

void site_survey(struct site *site)
{
    const struct settings *settings = site->settings;
    char path[PATH_MAX];
    const char *source = name_source(site, path);
    struct ta_error err;

    end_survey(site);
    site->started_s = ta_clock_now_s();
    site->next_text = memfd_create("machine", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (site->next_text < 0)
        ta_error_system(&err, "cannot make a file in memory");
    if (site->next_text < 0 ||
        process_start(&site->process, &settings->worker, PROCESS_SURVEY,
                      (int[]){-1, site->next_text, -1, -1},
                      site->started_s + SURVEY_S + 1, &err)) {
        end_survey(site);
        fail(site, &err);
        return;
    }
    task_encode(&site->process.stream.out,
                &(struct task){.machine = source,
                               .routing = settings->routing,
                               .assume = settings->assume,
                               .deadline_s = site->started_s + SURVEY_S,
                               .scontrol = settings->scontrol,
                               .partitions = settings->partitions.data});
}

static bool file_changed(const struct site *site)
{
    struct stat now = {0};

    if (!site->settings->machine)
        return false;
    stat(site->settings->machine, &now);
    return now.st_ino != site->file.st_ino ||
           now.st_size != site->file.st_size ||
           now.st_ctim.tv_sec != site->file.st_ctim.tv_sec ||
           now.st_ctim.tv_nsec != site->file.st_ctim.tv_nsec;
}

static bool is_surveying(const struct site *site)
{
    return site->next_text >= 0;
}

void site_renew(struct site *site)
{
    if (file_changed(site) ||
        (!is_surveying(site) && ta_clock_passed(site->stale_s)))
        site_survey(site);
}

double site_patience_s(const struct site *site, double deadline_s)
{
    double wait_s = (deadline_s - site->started_s) / 2;
    bool can_do_without = site->known || site->failure.code != TA_OK;

    if (!is_surveying(site))
        return 0;
    return site->started_s +
           (can_do_without ? fmin(wait_s, RENEWAL_PATIENCE_S) : wait_s);
}

/* Takes the survey. */
static void adopt(struct site *site, struct survey *survey)
{
    bool news =
        !site->known || site->failure.code != TA_OK ||
        memcmp(&survey->hash, &site->survey.hash, sizeof(survey->hash)) != 0;

    fcntl(site->next_text, F_ADD_SEALS,
          F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL);
    if (site->text >= 0)
        close(site->text);
    site->text = site->next_text;
    site->next_text = -1;
    free(site->survey.storage);
    site->survey = *survey;
    site->known = true;
    site->failure = (struct ta_error){0};
    site->stale_s = ta_clock_now_s() + site->settings->refresh_s;
    if (news && strcmp(survey->machine, MACHINE_NONE) != 0)
        log_line("machine: %u nodes, from %s", survey->nodes, survey->machine);
    else if (news)
        log_line("machine: Slurm has no topology, so ranks are only grouped by "
                 "node");
    for (uint32_t i = 0; news && i < survey->warnings.count; i++)
        log_line("warning: %s", survey->warnings.at[i]);
}

static void take_survey(struct site *site, const struct ta_buffer *body)
{
    struct survey survey;
    struct ta_error err;

    if (survey_decode(body->data, body->size, &survey, &err) == 0 &&
        !*survey.failure) {
        adopt(site, &survey);
        return;
    }
    if (survey.storage)
        ta_error_set(&err, TA_EINPUT, "%s", survey.failure);
    free(survey.storage);
    fail(site, &err);
}

void site_watch(struct site *site, struct waits *waits)
{
    process_watch(&site->process, waits);
}

void site_step(struct site *site)
{
    struct stream *stream = &site->process.stream;
    bool ended = process_ended(&site->process);
    enum stream_event event;
    struct ta_error err;

    do
        event = stream_read(stream, TA_FRAME_BIT(TA_FRAME_SURVEY), NULL);
    while (event == STREAM_PIECE || event == STREAM_HEADER);
    if (event == STREAM_FRAME) {
        take_survey(site, &stream->body);
        if (site->next_text >= 0)
            close(site->next_text);
        site->next_text = -1;
    }
    if (event != STREAM_WAIT)
        stream_close(stream);
    if (ended && is_surveying(site)) {
        process_describe(&site->process, &err);
        fail(site, &err);
        end_survey(site);
    }
}

void site_describe(const struct site *site, const char *partition,
                   char topology[TA_MAX_NAME_BYTES + 1], struct task *task)
{
    ta_scontrol_topology_of(site->known ? site->survey.partitions : "",
                            partition, topology);
    task->machine = site->known ? site->survey.machine : MACHINE_NONE;
    task->machine_hash = site->survey.hash;
    task->topology = topology;
    task->routing = site->survey.routing;
    task->assume = site->survey.assume;
    task->note = site->known ? ""
                             : "mapd could not get the topology, so ranks are "
                               "only grouped by node";
}
