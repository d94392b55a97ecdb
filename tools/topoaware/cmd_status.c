/* topoaware status: what this node's mapd has done. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/protocol/client.h"
#include "lib/text/units.h"
#include "tools/topoaware/commands.h"

#define ROW(key, type, label, help)                                            \
    {                                                                          \
#key, type, label, help, offsetof(struct ta_status, key)               \
    }

static const struct row {
    const char *key;
    enum {
        COUNTER,
        GAUGE
    } type;
    const char *label;
    const char *help;
    size_t offset;
} rows[] = {
    ROW(requests, COUNTER, "requests", "Requests that have ended."),
    ROW(answers, COUNTER, "answered", "Requests answered with an order."),
    ROW(answer_hits, COUNTER, "  from the cache", "Answers from the cache."),
    ROW(shared, COUNTER, "  by a shared mapping",
        "Answers from a mapping that was already under way."),
    ROW(cut_short, COUNTER, "  cut short",
        "Answers that the time limit or a fault cut short."),
    ROW(predictions, COUNTER, "  with a prediction",
        "Answers for a profile with traffic between nodes."),
    ROW(cancelled, COUNTER, "cancelled", "Requests whose client left first."),
    ROW(mappings, COUNTER, "mappings run", "Workers started for mappings."),
    ROW(profile_hits, COUNTER, "  on a cached profile",
        "Mappings whose profile was in the cache."),
    ROW(finished, COUNTER, "  finished later",
        "Searches that were cut short, and finished in the background."),
    ROW(connections, GAUGE, "clients now", "Open connections."),
    ROW(queued, GAUGE, "mappings waiting now", "Mappings without a worker."),
    ROW(workers, GAUGE, "workers now", "Running workers."),
    ROW(background, GAUGE, "in the background now",
        "Mappings, waiting or running, that are for later jobs."),
    ROW(cache_entries, GAUGE, "cache entries", "Cached profiles and answers."),
    ROW(cache_bytes, GAUGE, "cache bytes",
        "Bytes counted against the cache's quota."),
};

static uint64_t value_of(const struct ta_status *status, const struct row *row)
{
    return *(const uint64_t *)((const char *)status + row->offset);
}

static double mean(const struct ta_status *status, double sum)
{
    return status->predictions ? sum / (double)status->predictions : 0;
}

static void print_machine(const struct ta_status *status)
{
    if (!*status->machine)
        printf("%-22s not read yet\n", "machine");
    else if (strcmp(status->machine, "none") == 0)
        printf("%-22s no topology: ranks are only grouped by node\n",
               "machine");
    else
        printf("%-22s %u nodes, from %s\n", "machine", status->machine_nodes,
               status->machine);
    if (*status->machine_error)
        printf("%-22s %s\n", "  last reading failed", status->machine_error);
}

static int print_text(const struct ta_status *status)
{
    uint64_t refused = 0;
    uint64_t up_s = (uint64_t)status->uptime_s;

    printf("%-22s %s, up %" PRIu64 ":%02u:%02u%s\n", "mapd", status->version,
           up_s / 3600, (unsigned)(up_s / 60 % 60), (unsigned)(up_s % 60),
           status->advisory ? ", advisory: no order is applied" : "");
    print_machine(status);
    if (status->predictions)
        printf(
            "%-22s hop-bytes %s, busiest link %s\n", "mean predicted change",
            ta_units_change(1, 1 - mean(status, status->hop_bytes_gain)).text,
            ta_units_change(1, 1 - mean(status, status->congestion_gain)).text);
    for (size_t i = 0; i < TA_COUNT(rows); i++)
        printf("%-22s %" PRIu64 "\n", rows[i].label,
               value_of(status, &rows[i]));
    for (uint32_t cause = 1; cause < TA_CAUSES; cause++)
        refused += status->refusals[cause];
    printf("%-22s %" PRIu64 "\n", "refused", refused);
    for (uint32_t cause = 1; cause < TA_CAUSES; cause++)
        if (status->refusals[cause])
            printf("  %-20s %" PRIu64 "\n", ta_cause_name(cause),
                   status->refusals[cause]);
    return CLI_OK;
}

static int print_json(const struct ta_status *status)
{
    struct ta_json json = {0};

    ta_json_open_object(&json, NULL);
    ta_json_put_string(&json, "version", status->version);
    ta_json_put_double(&json, "uptime_s", status->uptime_s);
    ta_json_put_bool(&json, "advisory", status->advisory);
    ta_json_put_string(&json, "machine",
                       *status->machine ? status->machine : NULL);
    ta_json_put_u64(&json, "machine_nodes", status->machine_nodes);
    ta_json_put_string(&json, "machine_error",
                       *status->machine_error ? status->machine_error : NULL);
    for (size_t i = 0; i < TA_COUNT(rows); i++)
        ta_json_put_u64(&json, rows[i].key, value_of(status, &rows[i]));
    ta_json_put_double(&json, "mean_hop_bytes_gain",
                       mean(status, status->hop_bytes_gain));
    ta_json_put_double(&json, "mean_congestion_gain",
                       mean(status, status->congestion_gain));
    ta_json_open_object(&json, "refusals");
    for (uint32_t cause = 1; cause < TA_CAUSES; cause++)
        ta_json_put_u64(&json, ta_cause_name(cause), status->refusals[cause]);
    return cli_output_json(&json);
}

static void print_family(const char *name, const char *suffix, const char *type,
                         const char *help)
{
    printf("# HELP topoaware_%s%s %s\n# TYPE topoaware_%s%s %s\n", name, suffix,
           help, name, suffix, type);
}

static void print_gauge(const char *name, const char *help, double value)
{
    print_family(name, "", "gauge", help);
    printf("topoaware_%s %.9g\n", name, value);
}

static void print_gain(const char *name, const char *help, double sum,
                       uint64_t count)
{
    print_family(name, "", "summary", help);
    printf("topoaware_%s_sum %.9g\ntopoaware_%s_count %" PRIu64 "\n", name, sum,
           name, count);
}

static int print_prometheus(const struct ta_status *status)
{
    print_gauge("uptime_seconds", "Time since mapd started.", status->uptime_s);
    print_gauge("advisory", "1 if no order is applied.", status->advisory);
    print_gauge("machine_nodes", "Nodes in the default topology.",
                status->machine_nodes);
    print_gauge("machine_failing",
                "1 if the last reading of the machine failed.",
                *status->machine_error != '\0');
    for (size_t i = 0; i < TA_COUNT(rows); i++) {
        bool counter = rows[i].type == COUNTER;
        const char *suffix = counter ? "_total" : "";

        print_family(rows[i].key, suffix, counter ? "counter" : "gauge",
                     rows[i].help);
        printf("topoaware_%s%s %" PRIu64 "\n", rows[i].key, suffix,
               value_of(status, &rows[i]));
    }
    print_family("refusals", "_total", "counter",
                 "Requests refused, by cause.");
    for (uint32_t cause = 1; cause < TA_CAUSES; cause++)
        printf("topoaware_refusals_total{cause=\"%s\"} %" PRIu64 "\n",
               ta_cause_name(cause), status->refusals[cause]);
    print_gain("hop_bytes_gain", "Predicted part of the hop-bytes saved.",
               status->hop_bytes_gain, status->predictions);
    print_gain("congestion_gain",
               "Predicted part of the busiest link's load saved.",
               status->congestion_gain, status->predictions);
    return CLI_OK;
}

int cmd_status(int argc, char **argv)
{
    const char *socket = NULL;
    const char *user = NULL;
    double limit_s = TA_DEFAULT_TIME_LIMIT_S;
    bool json = false;
    bool prometheus = false;
    const struct ta_option options[] = {
        {"socket", "PATH", "mapd's socket (default: " TA_DEFAULT_SOCKET ")",
         .text = &socket},
        {"daemon-user", "USER",
         "whom mapd may run as, beside root and you "
         "(default: " TA_DEFAULT_DAEMON_USER ")",
         .text = &user},
        {"time-limit", "SECONDS", "how long to wait (default: 10)",
         .real = &limit_s, .min = 1e-3},
        CLI_JSON_OPTION(&json),
        {"prometheus", NULL, "print Prometheus's text format",
         .flag = &prometheus},
        {0},
    };
    const struct ta_usage usage = {
        .program = "topoaware status",
        .summary = "Show what this node's mapd has done since it started.",
        .options = options};
    struct ta_status status;
    struct ta_error err;

    cli_parse(&usage, argc, argv);
    if (json && prometheus)
        return cli_usage("give --json or --prometheus, not both");
    double deadline_s = ta_clock_now_s() + limit_s;
    int fd = ta_client_connect(socket, user, deadline_s, &err);

    if (fd < 0)
        return cli_fail(&err);
    int result = ta_client_status(fd, deadline_s, &status, &err);

    close(fd);
    if (result)
        return cli_fail(&err);
    result = json         ? print_json(&status)
             : prometheus ? print_prometheus(&status)
                          : print_text(&status);
    ta_status_clear(&status);
    return result;
}
