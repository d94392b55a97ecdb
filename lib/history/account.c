#include "lib/history/account.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "lib/cost/saving.h"
#include "lib/cost/score_json.h"
#include "lib/graph/groups.h"
#include "lib/slurm/hostlist.h"
#include "lib/slurm/pmi_map.h"
#include "lib/text/text.h"
#include "lib/text/units.h"

/* A line's title takes this many columns. */
#define TITLE "  %-14s "

static bool has_order(const struct ta_step_record *record)
{
    return record->answer.cause == TA_CAUSE_NONE;
}

struct ta_placement *ta_account_placement(const struct ta_step_record *record,
                                          struct ta_error *err)
{
    const struct ta_request *request = &record->request;
    struct ta_placement *placement = NULL;
    struct ta_buffer counts = {0};

    if (!*request->nodes || request->counts.count == 0) {
        ta_error_set(err, TA_ENOTFOUND, "the record has no nodes");
        return NULL;
    }
    ta_counts_write(request->counts.at, request->counts.count, &counts);
    if (ta_buffer_check(&counts, err) == 0)
        placement = ta_placement_block(request->nodes, counts.data, 0, err);
    ta_buffer_clear(&counts);
    if (!placement || !record->verdict.applied || !has_order(record))
        return placement;
    if (placement->ranks != record->answer.node_of.count ||
        ta_names_count(placement->nodes) != request->counts.count) {
        ta_error_set(err, TA_EINPUT, "the record's nodes and counts disagree");
        ta_placement_destroy(placement);
        return NULL;
    }
    memcpy(placement->node_of, record->answer.node_of.at,
           placement->ranks * sizeof(*placement->node_of));
    return placement;
}

/* A placement that may be absent. */
struct seats {
    struct ta_placement *placement;
    struct ta_groups ranks;
    uint32_t nodes;
};

static void seats_clear(struct seats *seats)
{
    ta_groups_clear(&seats->ranks);
    ta_placement_destroy(seats->placement);
}

static int seats_init(struct seats *seats, const struct ta_step_record *record,
                      struct ta_error *err)
{
    struct ta_error why;

    *seats = (struct seats){.placement = ta_account_placement(record, &why)};
    if (!seats->placement)
        return why.code == TA_ENOTFOUND
                   ? 0
                   : TA_FAIL(err, why.code, "%s", why.message);
    seats->nodes = ta_names_count(seats->placement->nodes);
    return ta_groups_init(&seats->ranks, seats->placement->node_of,
                          seats->placement->ranks, seats->nodes, err);
}

/* Left out when it is empty or has its usual value. */
static void put_option(struct ta_buffer *out, const char *name,
                       const char *value, const char *usual)
{
    if (!value || !*value || !strcmp(value, usual))
        return;
    ta_buffer_printf(out, " --%s ", name);
    ta_text_put_word(out, value);
}

/* As "0-3,8,10". */
static void put_ranks(struct ta_buffer *out, const uint32_t *ranks,
                      uint32_t count)
{
    for (uint32_t first = 0, last = 0; first < count; first = ++last) {
        while (last + 1 < count && ranks[last + 1] == ranks[last] + 1)
            last++;
        ta_buffer_printf(out, "%s%u", first ? "," : "", ranks[first]);
        if (last > first)
            ta_buffer_printf(out, "-%u", ranks[last]);
    }
}

/* The answer's name for a file lacks its folder. */
const char *ta_account_profile(const struct ta_step_record *record)
{
    const struct ta_answer *answer = &record->answer;

    if (answer->profile_path && *answer->profile_path)
        return answer->profile_path;
    return *record->request.profile ? record->request.profile : answer->profile;
}

static void put_map_command(struct ta_buffer *out,
                            const struct ta_step_record *record)
{
    const struct ta_request *request = &record->request;
    const struct ta_answer *answer = &record->answer;

    ta_buffer_puts(out, "topoaware map");
    put_option(out, "profile", ta_account_profile(record), "");
    put_option(out, "machine", answer->machine, "");
    put_option(out, "topology", answer->topology, "");
    put_option(out, "routing", answer->routing, "");
    put_option(out, "assume", answer->assume, "");
    put_option(out, "nodes", request->nodes, "");
    ta_buffer_puts(out, " --tasks-per-node '");
    ta_counts_write(request->counts.at, request->counts.count, out);
    ta_buffer_puts(out, "'");
    put_option(out, "algorithm", answer->algorithm, "auto");
    put_option(out, "objective", answer->objective, "balanced");
    put_option(out, "effort", answer->effort, "normal");
    /* Left to itself, map would go by the reader's MPI and environment. */
    put_option(out, "move", request->whole_nodes ? "nodes" : "ranks", "");
    if (answer->pins.count) {
        ta_buffer_puts(out, " --pin ");
        put_ranks(out, answer->pins.at, answer->pins.count);
    }
    /* A heterogeneous step's components each get a part of the budget. */
    struct ta_pmi_budget usual = ta_pmi_budget_of(request->pmi);
    size_t budget = usual.renumbers == request->pmi_renumbers ? usual.bytes : 0;

    if (answer->fitted && budget)
        put_option(out, "pmi", request->pmi, "");
    if (answer->fitted && budget != request->pmi_bytes)
        ta_buffer_printf(out, " --pmi-bytes %u", request->pmi_bytes);
}

static void put_line(struct ta_buffer *out, const char *title, const char *text)
{
    if (*text)
        ta_buffer_printf(out, TITLE "%s\n", title, text);
}

static void put_change(struct ta_buffer *out, const char *title,
                       struct ta_quantity (*unit)(double), double before,
                       double after)
{
    ta_buffer_printf(out, TITLE "%s -> %s (%s)\n", title, unit(before).text,
                     unit(after).text, ta_units_change(before, after).text);
}

static void put_saving(struct ta_buffer *out, const struct ta_answer *answer)
{
    const char *drawback =
        ta_drawback_text(ta_saving_drawback(&answer->before, &answer->after));

    if (!answer->after.forecast.priced)
        return;
    put_line(out, "  in short",
             ta_saving_line(&answer->before, &answer->after).text);
    if (drawback)
        ta_buffer_printf(out, TITLE "the order %s\n", "  but", drawback);
    put_change(out, "  time", ta_units_seconds, answer->before.forecast.seconds,
               answer->after.forecast.seconds);
}

static void put_order(struct ta_buffer *out,
                      const struct ta_step_record *record)
{
    const struct ta_answer *answer = &record->answer;
    const char *whole_nodes_why =
        ta_answer_whole_nodes_why(answer, &record->request);

    put_line(out, "Machine", answer->machine);
    ta_buffer_printf(out, TITLE "%s, objective %s, effort %s%s\n", "Method",
                     answer->algorithm, answer->objective, answer->effort,
                     answer->cached ? ", from mapd's cache" : "");
    if (whole_nodes_why)
        ta_buffer_printf(out, TITLE "whole nodes only, as %s\n", "Move",
                         whole_nodes_why);
    put_line(out, "Predicted",
             record->verdict.applied ? "against block order:"
                                     : "for the order that was not applied:");
    put_saving(out, answer);
    put_change(out, "  hop-bytes", ta_units_bytes, answer->before.hop_bytes,
               answer->after.hop_bytes);
    put_change(out, "  off the node", ta_units_bytes,
               answer->before.internode_bytes, answer->after.internode_bytes);
    put_change(out, "  busiest link", ta_units_seconds,
               answer->before.max_congestion, answer->after.max_congestion);
    if (answer->after.forecast.guesses_pairs)
        put_line(
            out, "Note",
            "the last three count the pairs of collectives, which are a guess");
    if (answer->cut_short)
        put_line(out, "Note",
                 "the time limit cut the search short, so the command below "
                 "may find a better order");
    ta_buffer_printf(out, TITLE, "Reproduce");
    put_map_command(out, record);
    ta_buffer_puts(out, "\n");
}

static const char *reason_of(const struct ta_step_record *record)
{
    return *record->verdict.reason ? record->verdict.reason
                                   : record->answer.refusal;
}

static void put_heading(struct ta_buffer *out,
                        const struct ta_step_entry *entry,
                        const struct ta_step_record *record)
{
    time_t seconds = (time_t)entry->time_s;
    struct tm local;
    char date[32] = "";
    bool by_topology =
        record->verdict.applied && ta_answer_lacks_profile(&record->answer);

    if (localtime_r(&seconds, &local))
        strftime(date, sizeof(date), "%Y-%m-%d %H:%M:%S", &local);
    ta_buffer_printf(out, "Step %u.%u", entry->job, entry->step);
    if (entry->component)
        ta_buffer_printf(out, ", component %u", entry->component);
    ta_buffer_printf(out, ", %s: %s\n", date,
                     by_topology               ? "in topology order"
                     : record->verdict.applied ? "reordered"
                     : *record->request.nodes  ? "kept in block order"
                                               : "not reordered");
    if (!record->verdict.applied)
        put_line(out, "Because", reason_of(record));
    if (by_topology)
        put_line(out, "Because", record->answer.no_profile);
    for (uint32_t i = 0; i < record->request.argv.count; i++) {
        if (i == 0)
            ta_buffer_printf(out, TITLE, "Program");
        ta_text_put_word(out, record->request.argv.at[i]);
        ta_buffer_puts(out, i + 1 < record->request.argv.count ? " " : "\n");
    }
}

static void put_past(struct ta_buffer *out, const struct ta_past *past)
{
    struct ta_run_row titles = ta_runs_row(NULL);
    struct ta_run_row row;
    char path[PATH_MAX];

    if (past->run) {
        row = ta_runs_row(past->run);
        for (unsigned c = TA_CELL_ELAPSED; c <= TA_CELL_IN_MPI; c++)
            put_line(out, titles.cell[c],
                     strcmp(row.cell[c], "-") ? row.cell[c] : "");
        put_line(out, "Traffic", row.cell[TA_CELL_FIT]);
        put_line(out, "Note", row.remark);
    }
    if (past->run && ta_runs_recording(past->folder, past->run, path)) {
        ta_buffer_printf(out, TITLE, "Recording");
        ta_text_put_word(out, path);
        ta_buffer_puts(out, "\n");
    }
    if (past->trial) {
        row = ta_runs_row(past->trial);
        ta_buffer_printf(out, TITLE "%s, on %s, by a %s\n", "Measured",
                         row.cell[TA_CELL_WHEN],
                         past->tried ? "these nodes"
                                     : "other nodes or in another order",
                         row.remark);
    }
}

int ta_account_text(const struct ta_step_entry *entry,
                    const struct ta_step_record *record,
                    const struct ta_past *past, struct ta_buffer *out,
                    struct ta_error *err)
{
    const struct ta_answer *answer = &record->answer;
    struct seats seats;
    int status = seats_init(&seats, record, err);

    put_heading(out, entry, record);
    if (*answer->profile)
        ta_buffer_printf(out, TITLE "%s (%s)\n", "Profile", answer->profile,
                         answer->profile_why);
    for (uint32_t i = 0; i < answer->notes.count; i++)
        put_line(out, "Note", answer->notes.at[i]);
    if (has_order(record) && !ta_answer_lacks_profile(answer))
        put_order(out, record);
    put_past(out, past);
    if (!status && seats.nodes)
        ta_buffer_printf(out, TITLE "%u on %u node%s:\n", "Ranks",
                         seats.placement->ranks, seats.nodes,
                         seats.nodes == 1 ? "" : "s");
    for (uint32_t n = 0; !status && n < seats.nodes; n++) {
        const uint32_t *first = &seats.ranks.first[n];

        ta_buffer_printf(out, "    %-12s ",
                         ta_names_get(seats.placement->nodes, n));
        put_ranks(out, seats.ranks.member + first[0], first[1] - first[0]);
        ta_buffer_puts(out, "\n");
    }
    seats_clear(&seats);
    return status;
}

static void put_strings(struct ta_json *json, const char *key,
                        struct ta_strings strings)
{
    ta_json_open_array(json, key);
    for (uint32_t i = 0; i < strings.count; i++)
        ta_json_put_string(json, NULL, strings.at[i]);
    ta_json_close(json);
}

static int put_order_json(struct ta_json *json,
                          const struct ta_step_record *record,
                          struct ta_error *err)
{
    const struct ta_answer *answer = &record->answer;
    const char *whole_nodes_why =
        ta_answer_whole_nodes_why(answer, &record->request);
    struct ta_buffer command = {0};

    ta_json_put_string(json, "machine", answer->machine);
    ta_json_put_string(json, "algorithm", answer->algorithm);
    ta_json_put_string(json, "objective", answer->objective);
    ta_json_put_string(json, "effort", answer->effort);
    ta_json_put_string(json, "move", whole_nodes_why ? "nodes" : "ranks");
    ta_json_put_string(json, "move_why", whole_nodes_why);
    ta_json_put_bool(json, "cached", answer->cached);
    ta_json_put_bool(json, "cut_short", answer->cut_short);
    ta_score_json(json, "before", &answer->before);
    ta_score_json(json, "after", &answer->after);
    ta_saving_json(json, &answer->before, &answer->after);
    put_map_command(&command, record);

    int status = ta_buffer_check(&command, err);

    if (!status)
        ta_json_put_string(json, "reproduce", command.data);
    ta_buffer_clear(&command);
    return status;
}

int ta_account_json(const struct ta_step_entry *entry,
                    const struct ta_step_record *record,
                    const struct ta_past *past, struct ta_json *json,
                    struct ta_error *err)
{
    const struct ta_answer *answer = &record->answer;
    bool applied = record->verdict.applied;
    struct seats seats;
    int status = seats_init(&seats, record, err);

    ta_json_open_object(json, NULL);
    ta_json_put_u64(json, "job", entry->job);
    ta_json_put_u64(json, "step", entry->step);
    ta_json_put_u64(json, "component", entry->component);
    ta_json_put_u64(json, "time", (uint64_t)entry->time_s);
    ta_json_put_bool(json, "applied", applied);
    ta_json_put_string(json, "reason", applied ? NULL : reason_of(record));
    put_strings(json, "argv", record->request.argv);
    ta_json_put_string(json, "profile",
                       *answer->profile ? answer->profile : NULL);
    ta_json_put_string(json, "profile_why",
                       *answer->profile ? answer->profile_why : NULL);
    put_strings(json, "notes", answer->notes);
    ta_json_put_string(json, "no_profile",
                       ta_answer_lacks_profile(answer) ? answer->no_profile
                                                       : NULL);
    if (!status && has_order(record) && !ta_answer_lacks_profile(answer))
        status = put_order_json(json, record, err);
    ta_runs_json(json, "run", past->folder, past->run);
    ta_runs_json(json, "trial", past->folder, past->trial);
    ta_json_open_array(json, "nodes");
    for (uint32_t n = 0; !status && n < seats.nodes; n++) {
        ta_json_open_object(json, NULL);
        ta_json_put_string(json, "name",
                           ta_names_get(seats.placement->nodes, n));
        ta_json_open_array(json, "ranks");
        for (uint32_t i = seats.ranks.first[n]; i < seats.ranks.first[n + 1];
             i++)
            ta_json_put_u64(json, NULL, seats.ranks.member[i]);
        ta_json_close(json);
        ta_json_close(json);
    }
    ta_json_close(json);
    ta_json_close(json);
    seats_clear(&seats);
    return status;
}
