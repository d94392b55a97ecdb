/* Plays the plugin for one step, without Slurm: runs the installed child,
 * prints its answer as JSON and sends a verdict. */
#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/protocol/message.h"
#include "lib/slurm/hostlist.h"
#include "lib/slurm/pmi_map.h"
#include "tools/common/cli.h"

static void put_numbers(struct ta_json *json, const char *key,
                        struct ta_numbers numbers)
{
    ta_json_open_array(json, key);
    for (uint32_t i = 0; i < numbers.count; i++)
        ta_json_put_u64(json, NULL, numbers.at[i]);
    ta_json_close(json);
}

static int print_answer(const struct ta_answer *answer, bool renumbers,
                        double took_s)
{
    struct ta_json json = {0};
    size_t map_bytes = 0;

    if (ta_pmi_map_measure((struct ta_pmi_budget){0, renumbers},
                           answer->node_of.at, answer->node_of.count,
                           answer->node_of.count, &map_bytes, NULL))
        return 1;
    ta_json_open_object(&json, NULL);
    ta_json_put_string(&json, "cause", ta_cause_name(answer->cause));
    ta_json_put_string(&json, "refusal", answer->refusal);
    ta_json_put_string(&json, "profile", answer->profile);
    ta_json_put_string(&json, "why", answer->profile_why);
    ta_json_put_string(&json, "algorithm", answer->algorithm);
    ta_json_put_string(&json, "effort", answer->effort);
    ta_json_put_string(&json, "machine", answer->machine);
    ta_json_put_string(&json, "topology", answer->topology);
    ta_json_put_bool(&json, "cached", answer->cached);
    ta_json_put_bool(&json, "cut_short", answer->cut_short);
    ta_json_put_bool(&json, "advisory", answer->advisory);
    ta_json_put_bool(&json, "fitted", answer->fitted);
    ta_json_put_double(&json, "before", answer->before.hop_bytes);
    ta_json_put_double(&json, "after", answer->after.hop_bytes);
    ta_json_put_double(&json, "seconds", took_s);
    ta_json_put_u64(&json, "map_bytes", map_bytes);
    put_numbers(&json, "node_of", answer->node_of);
    put_numbers(&json, "by_locality", answer->by_locality);
    put_numbers(&json, "pins", answer->pins);
    ta_json_open_array(&json, "notes");
    for (uint32_t i = 0; i < answer->notes.count; i++)
        ta_json_put_string(&json, NULL, answer->notes.at[i]);
    return cli_output_json(&json);
}

static int talk(int fd, const struct ta_request *request,
                struct ta_answer *answer, struct ta_error *err)
{
    struct ta_buffer bytes = {0};
    struct ta_frame frame;

    ta_request_encode(&bytes, request);
    bool failed =
        ta_frame_send(fd, bytes.data, bytes.size, TA_NO_DEADLINE, err) ||
        ta_frame_receive(fd, TA_FRAME_BIT(TA_FRAME_ANSWER), TA_NO_DEADLINE,
                         &frame, &bytes, err) ||
        ta_answer_decode(bytes.data, bytes.size, answer, err) ||
        (!answer->cause && ta_answer_check(answer, request, err));

    ta_buffer_clear(&bytes);
    return failed ? -1 : 0;
}

/* The end of the socket shows that the record has been written. */
static void send_verdict(int fd, const struct ta_answer *answer)
{
    struct ta_buffer bytes = {0};

    ta_verdict_encode(&bytes, &(struct ta_verdict){.applied = !answer->cause,
                                                   .reason = answer->refusal});
    if (ta_frame_send(fd, bytes.data, bytes.size, TA_NO_DEADLINE, NULL) == 0)
        recv(fd, bytes.data, 1, 0);
    ta_buffer_clear(&bytes);
}

static int run(const char *child, const struct ta_request *request)
{
    double start_s = ta_clock_now_s();
    posix_spawn_file_actions_t actions;
    struct ta_answer answer = {0};
    struct ta_error err;
    int ends[2];
    pid_t pid;

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return cli_failf("cannot make a socket");
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    int status = posix_spawn(&pid, child, &actions, NULL,
                             (char *[]){(char *)child, NULL}, environ);

    posix_spawn_file_actions_destroy(&actions);
    if (status)
        return cli_failf("cannot run %s", child);
    close(ends[1]);
    status = talk(ends[0], request, &answer, &err)
                 ? cli_fail(&err)
                 : print_answer(&answer, request->pmi_renumbers,
                                ta_clock_now_s() - start_s);
    send_verdict(ends[0], &answer);
    waitpid(pid, NULL, 0);
    ta_answer_clear(&answer);
    return status;
}

static uint32_t *read_counts(const char *text, struct ta_request *request,
                             struct ta_error *err)
{
    struct ta_hostlist *list =
        ta_hostlist_parse(ta_span_of(request->nodes), err);
    uint32_t nodes = list ? ta_hostlist_count(list) : 0;
    uint32_t *counts = list ? ta_alloc(nodes, sizeof(*counts), err) : NULL;

    ta_hostlist_destroy(list);
    if (counts && ta_counts_parse(ta_span_of(text), nodes, counts, err)) {
        free(counts);
        return NULL;
    }
    request->counts = (struct ta_numbers){counts, nodes};
    return counts;
}

int main(int argc, char **argv)
{
    struct ta_request request = {
        .nodes = "n[1-4]", .time_limit_s = 60, .pmi = "pmi2", .job = 1};
    const char *child = TA_CHILD_PATH;
    const char *counts = "1";
    const struct ta_option options[] = {
        {"child", "PATH", "", .text = &child},
        {"socket", "PATH", "", .text = &request.socket},
        {"daemon-user", "USER", "", .text = &request.daemon_user},
        {"time-limit", "SECONDS", "", .real = &request.time_limit_s},
        {"job", "ID", "", .count = &request.job},
        {"partition", "NAME", "", .text = &request.partition},
        {"nodes", "LIST", "", .text = &request.nodes},
        {"counts", "COUNTS", "", .text = &counts},
        {"profile", "P", "", .text = &request.profile},
        {"algorithm", "NAME", "", .text = &request.algorithm},
        {"objective", "NAME", "", .text = &request.objective},
        {"effort", "LEVEL", "", .text = &request.effort},
        {"pin-first", NULL, "", .flag = &request.pin_first},
        {"pmi-bytes", "N", "", .count = &request.pmi_bytes},
        {"pmi-renumbers", NULL, "", .flag = &request.pmi_renumbers},
        {"advisory", NULL, "", .flag = &request.advisory},
        {0},
    };
    const struct ta_usage usage = {
        .program = "step",
        .operands = "[COMMAND...]",
        .summary = "Ask for one step's order, as the plugin does.",
        .options = options,
        .max_operands = TA_ANY_OPERANDS,
        .runs_command = true};
    int operands = cli_parse(&usage, argc, argv);
    struct ta_error err;
    uint32_t *numbers = read_counts(counts, &request, &err);

    request.argv =
        (struct ta_strings){(const char *const *)argv, (uint32_t)operands};
    int status = numbers ? run(child, &request) : cli_fail(&err);

    free(numbers);
    return status;
}
