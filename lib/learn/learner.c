#include "lib/learn/learner.h"

#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "lib/application/container.h"
#include "lib/cost/saving.h"
#include "lib/learn/sweep.h"
#include "lib/mpi/linkage.h"
#include "lib/profile/store.h"

static double today_s(void)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void ta_learner_open(struct ta_learner *learner,
                     const struct ta_request *request,
                     const struct ta_command *command)
{
    const struct ta_about *application = &learner->application;

    learner->application = command->application;
    learner->plan.entry = (struct ta_journal_entry){
        .time_s = today_s(),
        .executable = application->executable,
        .path = application->path,
        .job = request->job,
        .step = request->step,
        .ranks = (uint32_t)ta_request_ranks(request),
        .nodes = request->counts.count,
        .algorithm = request->algorithm,
        .arguments = {learner->words, ta_lesson_words(command, learner->words)},
        .folder = ta_learnt_number_of(&command->folder),
        .content = ta_learnt_number_of(&application->identity.content)};
    if (!*application->executable || ta_store_home(learner->home, NULL) ||
        ta_journal_locate(learner->home, application, learner->folder, NULL)) {
        learner->folder[0] = '\0';
        return;
    }
    if (request->learn)
        ta_pending_catch_up(learner->folder, false);
    ta_journal_read(learner->folder, &learner->journal, NULL);
}

void ta_learner_clear(struct ta_learner *learner)
{
    ta_journal_clear(&learner->journal);
}

/* Add a recording to those that the order must suit. One whose file has aged
 * out, or is damaged, is passed over. This takes over what it uses of
 * registered. */
static void take(struct ta_learner *learner, uint64_t recording,
                 struct ta_source *registered, struct ta_source *source)
{
    struct ta_run_plan *plan = &learner->plan;
    struct ta_source next = {0};
    char path[PATH_MAX] = "";

    if (recording == plan->registered) {
        next = *registered;
        *registered = (struct ta_source){0};
    } else {
        ta_learnt_path(learner->folder, recording, path);
        if (ta_source_open(&next, path, learner->application.executable, NULL))
            return;
    }
    double run_s = next.about.run_s;

    if (!learner->recordings) {
        *source = next;
        memcpy(learner->path, path, sizeof(path));
    } else if (ta_source_join(source, &next, NULL)) {
        return;
    }
    if (!learner->recordings || run_s < plan->shortest_s)
        plan->shortest_s = run_s;
    plan->used[learner->recordings++] = recording;
}

static int do_without(struct ta_learner *learner,
                      const struct ta_lesson *lesson, struct ta_error *err)
{
    const char *name = learner->application.executable;

    learner->plan.watch = TA_WATCH_RECORD;
    if (lesson->kind == TA_LESSON_MISFIT)
        return TA_FAIL(err, TA_EINPUT,
                       "step %u.%u of %s did not fit its profile",
                       lesson->cause->job, lesson->cause->step, name);
    if (lesson->kind == TA_LESSON_VARIED)
        return TA_FAIL(err, TA_EINPUT,
                       "the traffic of %s changes from run to run", name);
    if (lesson->kind == TA_LESSON_FRUITLESS) {
        learner->plan.watch = TA_WATCH_NOTHING;
        ta_error_set(&learner->remark, TA_OK, "recording it gave nothing: %s",
                     lesson->cause->why_unrecorded);
    }
    return -1;
}

int ta_learner_choose(struct ta_learner *learner, struct ta_source *source,
                      struct ta_error *err)
{
    struct ta_run_plan *plan = &learner->plan;
    struct ta_source registered = *source;

    if (!*learner->folder)
        return *source->name ? 0 : -1;
    if (*source->name) {
        plan->registered = ta_learnt_number_of(&source->hash);
        plan->registered_sketch = source->about.sketch;
    }
    struct ta_lesson lesson =
        ta_lesson_of(&learner->journal, &plan->entry,
                     (struct ta_registered){plan->registered,
                                            (double)source->about.created_s});

    *source = (struct ta_source){0};
    for (unsigned i = 0; i < lesson.recordings; i++)
        take(learner, lesson.recording[i], &registered, source);
    if (!learner->recordings && plan->registered &&
        lesson.kind != TA_LESSON_MISFIT && lesson.kind != TA_LESSON_VARIED)
        take(learner, plan->registered, &registered, source);
    ta_source_clear(&registered);
    plan->watch = TA_WATCH_CHECK;
    return learner->recordings ? 0 : do_without(learner, &lesson, err);
}

int ta_learner_check_trial(const struct ta_learner *learner,
                           const struct ta_source *source, struct ta_error *err)
{
    const struct ta_journal_entry *trial =
        ta_lesson_lost_trial(&learner->journal, &learner->plan.entry,
                             (double)source->about.created_s);

    if (!trial)
        return 0;
    return TA_FAIL(err, TA_EINPUT,
                   "a trial in job %u found %s %.0f%% slower when reordered; "
                   "another trial, or a new recording, lifts that",
                   trial->job, learner->application.executable,
                   100 * (trial->ratio - 1));
}

/* Only a program that was not recorded before is looked into, as that takes
 * its loader some milliseconds. A rebuilt one is such a program. */
static int check_program(const struct ta_learner *learner, struct ta_error *err)
{
    enum ta_linkage linkage = TA_LINKAGE_NONE;
    bool known = false;

    if (access(TA_RECORDER_PATH, R_OK))
        return TA_FAIL(err, TA_EUNSUPPORTED, "topoaware was built without MPI");
    if (ta_container_check_mount(TA_PKGLIBDIR, err) ||
        ta_container_check_mount(learner->home, err))
        return -1;
    for (size_t i = 0; i < learner->journal.count; i++)
        known |=
            learner->journal.entry[i].recording &&
            learner->journal.entry[i].content == learner->plan.entry.content;
    if (!known)
        ta_linkage_of_program(learner->application.path, &linkage, NULL);
    if (linkage == TA_LINKAGE_STATIC)
        return TA_FAIL(err, TA_EUNSUPPORTED, "it is linked statically");
    if (linkage == TA_LINKAGE_FOREIGN)
        return TA_FAIL(err, TA_EUNSUPPORTED, "it has another C library");
    if (linkage == TA_LINKAGE_OTHER_MPI)
        return TA_FAIL(err, TA_EUNSUPPORTED, "its MPI has an unknown ABI");
    return 0;
}

static void describe_order(struct ta_learner *learner, bool applied,
                           const struct ta_answer *answer)
{
    struct ta_journal_entry *entry = &learner->plan.entry;
    struct ta_saving saving = ta_saving_of(&answer->before, &answer->after);

    entry->profile = *learner->path ? learner->path : answer->profile;
    if (!applied)
        return;
    entry->order = ta_answer_lacks_profile(answer) ? TA_RAN_IN_TOPOLOGY_ORDER
                                                   : TA_RAN_REORDERED;
    entry->saving_share = saving.share;
    entry->saving_s = saving.seconds;
}

void ta_learner_watch(struct ta_learner *learner,
                      const struct ta_request *request, bool applied,
                      struct ta_answer *answer)
{
    struct ta_run_plan *plan = &learner->plan;
    bool records = plan->watch == TA_WATCH_RECORD;
    struct ta_error why;

    answer->learning = learner->remark.message;
    if (!*learner->folder || !plan->watch)
        return;
    describe_order(learner, applied, answer);
    if ((plan->watch != TA_WATCH_TIME && check_program(learner, &why)) ||
        ta_journal_create(learner->home, &learner->application, learner->folder,
                          &why) ||
        ta_pending_begin(learner->folder, plan, request->job_end_s,
                         learner->run_folder, &why)) {
        if (plan->watch != TA_WATCH_TIME)
            ta_error_set(&learner->remark, TA_OK, "not %s: %s",
                         records ? "recorded" : "checked", why.message);
        return;
    }
    answer->watch = learner->run_folder;
    if (records)
        answer->learning = plan->watch == TA_WATCH_RECORD
                               ? "recording this run"
                               : "other steps are recording it";
    else if (learner->recordings && (answer->cause || !*answer->profile) &&
             answer->step != request->step && request->keep)
        answer->learning = "the next job has what was learnt";
}

void ta_learner_tidy(const struct ta_learner *learner)
{
    if (!*learner->folder)
        return;
    ta_pending_catch_up(learner->folder, true);
    ta_sweep_home(learner->home);
}
