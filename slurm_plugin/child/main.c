/* The plugin's child: everything that may stall, in a process that srun can
 * abandon. lib/protocol/message.h describes its talk with the plugin. */
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/base/descriptors.h"
#include "lib/history/steps.h"
#include "lib/mpi/linkage.h"
#include "lib/profile/store.h"
#include "slurm_plugin/child/consult.h"
#include "slurm_plugin/child/errand.h"
#include "slurm_plugin/child/first.h"
#include "slurm_plugin/child/reach.h"

#define PLUGIN_FD 0
#define END_RUN_WORDS 5

/* The plugin judges the components of a step together, so the verdict on one
 * can wait for all the others. */
#define VERDICT_WAIT_S 600
#define RECORD_WAIT_S 60
#define WATCH_WAIT_S 2.0
/* For a recording of the largest job. */
#define SETTLE_WAIT_S 3600

static int read_request(struct ta_request *request, struct ta_error *err)
{
    struct ta_buffer body = {0};
    struct ta_frame frame;
    bool failed = ta_frame_receive(PLUGIN_FD, TA_FRAME_BIT(TA_FRAME_REQUEST),
                                   TA_NO_DEADLINE, &frame, &body, err) ||
                  ta_request_decode(body.data, body.size, request, err);

    ta_buffer_clear(&body);
    return failed ? -1 : 0;
}

static int send_answer(const struct ta_answer *answer)
{
    struct ta_buffer bytes = {0};

    ta_answer_encode(&bytes, answer);
    bool failed =
        ta_buffer_check(&bytes, NULL) ||
        ta_frame_send(PLUGIN_FD, bytes.data, bytes.size, TA_NO_DEADLINE, NULL);

    ta_buffer_clear(&bytes);
    return failed ? -1 : 0;
}

/* Behind a wrapper, the program is a later word, or known from its recording.
 */
static bool uses_cray_mpich(const struct ta_request *request,
                            const struct ta_source *source)
{
    bool uses = strcasestr(source->about.mpi_library, "CRAY MPICH");
    char path[PATH_MAX];

    for (uint32_t i = 0; !uses && i < request->argv.count; i++)
        if (!ta_linkage_find_program(request->argv.at[i], path, NULL))
            ta_linkage_uses_cray_pmi(path, &uses, NULL);
    return uses;
}

static void refuse(struct ta_answer *answer, const char *why)
{
    ta_answer_clear(answer);
    answer->cause = TA_CAUSE_REQUEST;
    answer->refusal = why;
}

static const struct ta_answer *answer_for(const struct ta_request *request,
                                          struct first *first,
                                          struct consultation *fresh)
{
    const struct ta_answer *kept = first_recall(first);
    struct ta_request rest = *request;

    if (kept)
        return kept;
    rest.time_limit_s = 1e-3 * (ta_clock_left_ms(first->deadline_s) + 1);
    if (request->record_only)
        refuse(&fresh->answer, request->excuse);
    else
        consult(&rest, fresh);
    if (!fresh->answer.cause && request->cray_only &&
        !uses_cray_mpich(request, &fresh->source))
        refuse(&fresh->answer,
               "under cray_shasta only Cray MPICH takes an order, and the "
               "program is not known to use it; record it, or try another "
               "--mpi");
    return first_settle(first, &fresh->answer);
}

struct watching {
    const struct ta_request *request;
    struct consultation *consultation;
    struct ta_answer answer;
};

static void *begin_watching(void *context)
{
    struct watching *watching = context;

    consult_watch(watching->request, watching->consultation, &watching->answer);
    return NULL;
}

/* The step has its answer, which must not wait for a stalled home. False if
 * that has kept a thread, and with it the consultation. */
static bool watch(struct watching *watching, const struct first *first,
                  struct ta_answer *answer)
{
    const struct ta_request *request = watching->request;
    double left_s = 1e-3 * ta_clock_left_ms(first->deadline_s);

    if (!request->learn || request->record_only || request->advisory ||
        answer->advisory)
        return true;
    watching->answer = *answer;
    if (!errand_run(begin_watching, watching, fmin(left_s / 2, WATCH_WAIT_S))) {
        answer->learning = "not watched, as your home does not answer";
        return false;
    }
    *answer = watching->answer;
    return true;
}

/* Best effort: nobody is left to hear of a failure. */
static void record_step(const struct ta_request *request,
                        const struct ta_answer *answer)
{
    struct ta_step_record record = {.request = *request, .answer = *answer};
    struct ta_buffer body = {0};
    struct ta_frame frame;
    char home[PATH_MAX];

    if (ta_frame_receive(PLUGIN_FD, TA_FRAME_BIT(TA_FRAME_VERDICT),
                         ta_clock_now_s() + VERDICT_WAIT_S, &frame, &body,
                         NULL) == 0 &&
        ta_verdict_decode(body.data, body.size, &record.verdict, NULL) == 0) {
        alarm(RECORD_WAIT_S);
        if (ta_store_home(home, NULL) == 0)
            ta_steps_write(home, &record, NULL);
    }
    ta_verdict_clear(&record.verdict);
    ta_buffer_clear(&body);
}

/* srun blocks the signals that it handles itself, and has pipes open whose
 * readers wait for their end. */
static void leave_srun_behind(void)
{
    sigset_t none;

    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGALRM, SIG_DFL);
    ta_close_from(STDERR_FILENO + 1);
}

/* As lib/launch/watch.c starts it. */
static int end_run(char **argv)
{
    alarm(SETTLE_WAIT_S);
    return ta_pending_end(argv[1], (unsigned)strtoul(argv[2], NULL, 10),
                          1e-6 * strtod(argv[3], NULL), *argv[4] == '1', NULL)
               ? EXIT_FAILURE
               : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    struct ta_request request = {0};
    struct consultation consultation = {0};
    struct ta_rank_source source;
    struct first first;
    struct stat input;
    struct ta_error err;

    if ((argc != 1 && argc != END_RUN_WORDS) || fstat(PLUGIN_FD, &input) ||
        !S_ISSOCK(input.st_mode)) {
        fprintf(stderr, "%s: only topoaware and its Slurm plugin run this\n",
                argv[0]);
        return 2;
    }
    leave_srun_behind();
    if (argc == END_RUN_WORDS)
        return end_run(argv);
    ta_alloc_keep_freed();
    if (read_request(&request, &err)) {
        send_answer(&(struct ta_answer){.cause = TA_CAUSE_REQUEST,
                                        .refusal = err.message});
        return EXIT_FAILURE;
    }
    if (request.time_limit_s == 0)
        request.time_limit_s = TA_DEFAULT_TIME_LIMIT_S;
    request.keep &= !request.trial;
    bool stalled = !reach_trace(&request, &source);

    first_init(&first, &request);

    struct ta_answer answer = *answer_for(&request, &first, &consultation);
    struct watching watching = {.request = &request,
                                .consultation = &consultation};

    reach_settle(&request, &source, &answer);
    stalled |= !watch(&watching, &first, &answer);
    if (send_answer(&answer) == 0 && fork() == 0) {
        record_step(&request, &answer);
        alarm(RECORD_WAIT_S);
        first_sweep(&first);
        alarm(SETTLE_WAIT_S);
        if (!stalled && request.learn)
            ta_learner_tidy(&consultation.learner);
    }
    if (stalled)
        _exit(EXIT_SUCCESS);
    first_clear(&first);
    consultation_clear(&consultation);
    ta_request_clear(&request);
    return EXIT_SUCCESS;
}
