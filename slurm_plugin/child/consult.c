#include "slurm_plugin/child/consult.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/cost/saving.h"
#include "lib/launch/verdict.h"
#include "lib/profile/store.h"
#include "lib/protocol/client.h"
#include "slurm_plugin/child/alone.h"
#include "slurm_plugin/child/errand.h"

#define HOME_WAIT_S 1.0

/* Stop early enough that the plugin hears why, before its own limit. */
static double deadline_of(const struct ta_request *request)
{
    double limit_s = request->time_limit_s > 0 ? request->time_limit_s
                                               : TA_DEFAULT_TIME_LIMIT_S;

    return ta_clock_now_s() + limit_s - (limit_s < 2.5 ? limit_s / 10 : 0.25);
}

/* A profile that is named, or given for a program, is used as it is. So is one
 * that has no sketch to check a run by. */
static bool is_given(const struct ta_request *request,
                     const struct ta_source *source)
{
    return *request->profile ||
           (*source->name &&
            (source->about.by_name || !source->about.sketch.known));
}

static void *look_at(void *path)
{
    return access(path, F_OK) ? NULL : path;
}

/* A profile that is named by its path must not wait for a stalled home. */
static bool home_answers(const struct ta_request *request)
{
    static char home[PATH_MAX];

    return ta_store_home(home, NULL) ||
           errand_run(look_at, home,
                      fmin(request->time_limit_s / 4, HOME_WAIT_S));
}

static int choose(const struct ta_request *request,
                  const struct ta_command *command, struct consultation *result)
{
    struct ta_learner *learner = &result->learner;
    struct ta_source *source = &result->source;
    struct ta_error *err = &result->failure;
    uint32_t ranks = (uint32_t)ta_request_ranks(request);
    bool learns = request->learn && !request->coupled && ranks > 1;
    int status = ta_source_find(source, request->profile, ranks, command, err);

    if (status && (*request->profile || err->code != TA_ENOTFOUND))
        return PROFILE_REFUSED;
    if (*request->profile && !home_answers(request))
        return PROFILE_FOUND;
    ta_learner_open(learner, request, command);
    if (learns && is_given(request, source))
        learner->plan.watch = TA_WATCH_TIME;
    else if (learns)
        status = ta_learner_choose(learner, source, err);
    if ((status && err->code != TA_ENOTFOUND) ||
        (!request->trial && ta_learner_check_trial(learner, source, err)))
        return PROFILE_REFUSED;
    return status ? PROFILE_NONE : PROFILE_FOUND;
}

static void find_profile(const struct ta_request *request,
                         struct consultation *result)
{
    struct ta_command command;
    char **argv =
        ta_alloc(request->argv.count + 1UL, sizeof(*argv), &result->failure);

    result->profile = PROFILE_REFUSED;
    if (!argv)
        return;
    for (uint32_t i = 0; i < request->argv.count; i++)
        argv[i] = (char *)request->argv.at[i];
    ta_command_resolve(&command, argv, request->folder);
    command.coupled = request->coupled;
    result->profile = choose(request, &command, result);
    free(argv);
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

static void explain_choice(const struct ta_request *request,
                           struct consultation *result)
{
    if (*request->profile)
        snprintf(result->why, sizeof(result->why), "named for this step");
    else
        snprintf(result->why, sizeof(result->why), "%s for %s at %u ranks",
                 *result->learner.path ? "learnt" : "registered",
                 result->source.about.executable,
                 (unsigned)ta_request_ranks(request));
    snprintf(result->suits, sizeof(result->suits), "judged by %u recordings",
             result->learner.recordings);
}

static void describe_profile(struct consultation *result)
{
    struct ta_answer *answer = &result->answer;
    uint32_t count = 0;

    /* mapd gets the traffic alone, which says nothing of the run's length. */
    if (answer->after.forecast.priced)
        ta_saving_set_run(&answer->after.forecast, &result->source.about);
    if (result->learner.recordings > 1)
        result->notes[count++] = result->suits;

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
    answer->profile_path = result->learner.path;
    answer->profile_hash = result->source.hash;
}

/* With no profile, a step gets topology order if that is another order. What
 * mapd holds against it is not worth the user's line. */
static enum ta_cause ask_for_topology(const struct ta_request *request,
                                      double deadline_s,
                                      struct consultation *result)
{
    struct ta_answer *answer = &result->answer;
    const struct ta_error why = result->failure;
    struct ta_request asked = *request;

    asked.algorithm = "topology";
    asked.objective = "hops";
    bool moves = request->counts.count > 2 &&
                 !ta_source_blank(&result->source,
                                  (uint32_t)ta_request_ranks(request), NULL) &&
                 !ask_mapd(&asked, deadline_s, result) && !answer->cause &&
                 !answer->fitted && !answer->advisory &&
                 !ta_verdict_is_block(answer);

    result->failure = why;
    if (!moves) {
        ta_answer_clear(answer);
        return TA_CAUSE_PROFILE;
    }
    answer->no_profile = result->failure.message;
    answer->by_locality = (struct ta_numbers){0};
    return TA_CAUSE_NONE;
}

void consult(const struct ta_request *request, struct consultation *result)
{
    double deadline_s = deadline_of(request);
    enum ta_cause cause = TA_CAUSE_PROFILE;

    find_profile(request, result);
    if (result->profile == PROFILE_FOUND) {
        cause = ask_mapd(request, deadline_s, result);
        explain_choice(request, result);
        describe_profile(result);
    } else if (result->profile == PROFILE_NONE) {
        cause = ask_for_topology(request, deadline_s, result);
    }
    if (cause) {
        result->answer.cause = cause;
        result->answer.refusal = result->failure.message;
    }
}

void consult_watch(const struct ta_request *request,
                   struct consultation *result, struct ta_answer *answer)
{
    if (result->profile == PROFILE_NOT_SOUGHT)
        find_profile(request, result);
    ta_learner_watch(&result->learner, request, !ta_verdict_judge(answer, NULL),
                     answer);
}

void consultation_clear(struct consultation *consultation)
{
    ta_answer_clear(&consultation->answer);
    ta_source_clear(&consultation->source);
    ta_learner_clear(&consultation->learner);
}
