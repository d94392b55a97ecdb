#include "slurm_plugin/child/consult.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/protocol/client.h"
#include "slurm_plugin/child/alone.h"

/* Stop early enough that the plugin hears why, before its own limit. */
static double deadline_of(const struct ta_request *request)
{
    double limit_s = request->time_limit_s > 0 ? request->time_limit_s
                                               : TA_DEFAULT_TIME_LIMIT_S;

    return ta_clock_now_s() + limit_s - (limit_s < 2.5 ? limit_s / 10 : 0.25);
}

static int find_profile(const struct ta_request *request,
                        struct consultation *result)
{
    uint32_t ranks = (uint32_t)ta_request_ranks(request);
    struct ta_command command;
    char **argv =
        ta_alloc(request->argv.count + 1UL, sizeof(*argv), &result->failure);

    if (!argv)
        return -1;
    for (uint32_t i = 0; i < request->argv.count; i++)
        argv[i] = (char *)request->argv.at[i];
    ta_command_resolve(&command, argv, request->folder);
    command.coupled = request->coupled;
    int status = ta_source_find(&result->source, request->profile, ranks,
                                &command, &result->failure);

    free(argv);
    if (status)
        result->source = (struct ta_source){0};
    else if (*request->profile)
        snprintf(result->why, sizeof(result->why), "named for this step");
    else
        snprintf(result->why, sizeof(result->why),
                 "registered for %s at %u ranks",
                 result->source.about.executable, ranks);
    return status;
}

static const struct ta_buffer *read_profile(void *context, struct ta_error *err)
{
    struct consultation *result = context;

    result->unreadable = ta_source_read(&result->source, err) != 0;
    return result->unreadable ? NULL : &result->source.bytes;
}

static enum ta_cause ask_mapd(const struct ta_request *request,
                              double deadline_s, struct consultation *result)
{
    struct ta_error *err = &result->failure;
    struct ta_request asked = *request;
    int fd = *request->machine
                 ? -1
                 : ta_client_connect(request->socket, request->daemon_user,
                                     deadline_s, err);
    int status = -1;

    asked.profile = result->source.name;
    asked.profile_hash = result->source.hash;
    if (fd >= 0) {
        status = ta_client_ask(fd, &asked, deadline_s, read_profile, result,
                               &result->answer, err);
        close(fd);
    } else if (request->alone) {
        status = alone_ask(&asked, deadline_s, read_profile, result,
                           &result->answer, err);
    }
    if (!status)
        return TA_CAUSE_NONE;
    if (result->unreadable)
        return TA_CAUSE_PROFILE;
    return err->code == TA_ETIMEOUT ? TA_CAUSE_TIMEOUT : TA_CAUSE_DAEMON;
}

static void describe_profile(struct consultation *result)
{
    struct ta_answer *answer = &result->answer;
    uint32_t count = 0;

    if (result->source.arguments_differ)
        result->notes[count++] = "the arguments differ from the recorded ones";
    if (result->source.about.partial)
        result->notes[count++] = "the recorded run did not finish";
    else if (result->source.about.failed)
        result->notes[count++] = "the recorded run failed";
    for (uint32_t i = 0; i < answer->notes.count && count < MAX_NOTES; i++)
        result->notes[count++] = answer->notes.at[i];
    answer->notes = (struct ta_strings){result->notes, count};
    answer->profile = result->source.name;
    answer->profile_why = result->why;
    answer->profile_hash = result->source.hash;
}

void consult(const struct ta_request *request, struct consultation *result)
{
    double deadline_s = deadline_of(request);
    enum ta_cause cause;

    if (request->record_only) {
        cause = TA_CAUSE_REQUEST;
        ta_error_set(&result->failure, TA_OK, "no order was asked for");
    } else if (find_profile(request, result)) {
        cause = TA_CAUSE_PROFILE;
    } else {
        cause = ask_mapd(request, deadline_s, result);
        describe_profile(result);
    }
    if (cause) {
        result->answer.cause = cause;
        result->answer.refusal = result->failure.message;
    }
}

void consultation_clear(struct consultation *consultation)
{
    ta_answer_clear(&consultation->answer);
    ta_source_clear(&consultation->source);
}
