#include "lib/history/runs.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/history/trials.h"
#include "lib/text/text.h"
#include "lib/text/units.h"

/* Job ids come again, on another cluster or after a restart. */
#define SAME_STEP_S 600
#define YEAR_3000_S 32503680000.0

/* A later release may know more of each. */
#define NAME_OF(names, number)                                                 \
    ((number) < TA_COUNT(names) ? (names)[number] : "other")

static const char *const orders[] = {"block", "topology", "reordered"};
static const char *const fits[] = {"not checked", "recorded", "fitted",
                                   "did not fit", "not recorded"};

static const char *verdict_of(const struct ta_journal_entry *trial)
{
    return ta_outcome_name(trial->verdict == TA_TRIAL_GAIN ? TA_OUTCOME_FASTER
                           : trial->verdict == TA_TRIAL_LOSS
                               ? TA_OUTCOME_SLOWER
                               : TA_OUTCOME_NOISE);
}

#define SET(row, which, ...)                                                   \
    snprintf((row)->cell[which], sizeof((row)->cell[0]), __VA_ARGS__)

static void describe_run(const struct ta_journal_entry *run,
                         struct ta_run_row *row)
{
    row->cells = TA_RUN_CELLS;
    SET(row, TA_CELL_ORDER, "%s", NAME_OF(orders, run->order));
    SET(row, TA_CELL_ELAPSED, "%s",
        run->elapsed_s > 0 ? ta_units_seconds(run->elapsed_s).text : "-");
    SET(row, TA_CELL_IN_MPI, "%s",
        run->mpi_s > 0 ? ta_units_seconds(run->mpi_s).text : "-");
    if (run->saving_s != 0)
        SET(row, TA_CELL_SAVING, "%s%.30s", run->saving_s < 0 ? "-" : "",
            ta_units_seconds(fabs(run->saving_s)).text);
    else if (run->saving_share != 0)
        SET(row, TA_CELL_SAVING, "%.0f%% of MPI", 100 * run->saving_share);
    else
        SET(row, TA_CELL_SAVING, "-");
    SET(row, TA_CELL_FIT, "%s", NAME_OF(fits, run->fit));
    if (run->status)
        snprintf(row->remark, sizeof(row->remark), "exit status %u",
                 run->status);
    else
        snprintf(row->remark, sizeof(row->remark), "%s", run->why_unrecorded);
}

struct ta_run_row ta_runs_row(const struct ta_journal_entry *entry)
{
    struct ta_run_row row = {.cells = TA_CELL_ORDER};
    struct tm local;

    if (!entry)
        return (struct ta_run_row){{"When", "Step", "Ranks/nodes", "Order",
                                    "Elapsed", "In MPI", "Expected saving",
                                    "Profile"},
                                   TA_RUN_CELLS,
                                   ""};
    time_t seconds = (time_t)fmin(fmax(entry->time_s, 0), YEAR_3000_S);

    if (localtime_r(&seconds, &local))
        strftime(row.cell[TA_CELL_WHEN], sizeof(row.cell[0]), "%Y-%m-%d %H:%M",
                 &local);
    SET(&row, TA_CELL_STEP, "%u.%u", entry->job, entry->step);
    SET(&row, TA_CELL_SIZE, "%u/%u", entry->ranks, entry->nodes);
    if (!entry->verdict)
        describe_run(entry, &row);
    else
        snprintf(
            row.remark, sizeof(row.remark),
            "trial: %s, %.2f of block order's time (%.2f to %.2f in %u rounds)",
            verdict_of(entry), entry->ratio, entry->ratio_low,
            entry->ratio_high, entry->rounds);
    return row;
}

bool ta_runs_recording(const char *folder, const struct ta_journal_entry *run,
                       char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%016" PRIx64 ".profile", folder,
             run->recording);
    return run->recording && !access(path, F_OK);
}

static void put_table(const struct ta_journal *journal, struct ta_buffer *out)
{
    int width[TA_RUN_CELLS] = {0};

    for (int measured = 0; measured < 2; measured++) {
        for (size_t i = 0; i <= journal->count; i++) {
            struct ta_run_row row =
                ta_runs_row(i ? &journal->entry[i - 1] : NULL);

            for (unsigned c = 0; c < row.cells; c++) {
                bool last = c + 1 == row.cells && !*row.remark;

                width[c] = (int)fmax(width[c], (double)strlen(row.cell[c]));
                if (measured)
                    ta_buffer_printf(out, "  %-*s", last ? 0 : width[c],
                                     row.cell[c]);
            }
            if (measured)
                ta_buffer_printf(out, "%s%s\n", *row.remark ? "  " : "",
                                 row.remark);
        }
    }
}

static bool has_earlier_alike(const struct ta_journal *journal, size_t i)
{
    for (size_t k = 0; k < i; k++)
        if (journal->entry[k].recording == journal->entry[i].recording)
            return true;
    return false;
}

void ta_runs_text(const char *folder, const struct ta_journal *journal,
                  struct ta_buffer *out)
{
    const struct ta_journal_entry *last = &journal->entry[journal->count - 1];
    char path[PATH_MAX];

    ta_text_put_word(out, *last->path ? last->path : last->executable);
    ta_buffer_puts(out, "\n");
    put_table(journal, out);
    for (size_t i = 0; i < journal->count; i++) {
        const struct ta_journal_entry *run = &journal->entry[i];

        if (has_earlier_alike(journal, i) ||
            !ta_runs_recording(folder, run, path))
            continue;
        ta_buffer_printf(out, "  The traffic of %u.%u: ", run->job, run->step);
        ta_text_put_word(out, path);
        ta_buffer_puts(out, "\n");
    }
}

static void put_text(struct ta_json *json, const char *key, const char *text)
{
    ta_json_put_string(json, key, *text ? text : NULL);
}

static void put_number(struct ta_json *json, const char *key, double value)
{
    ta_json_put_double(json, key, value != 0 ? value : NAN);
}

static void put_run(struct ta_json *json, const char *folder,
                    const struct ta_journal_entry *run)
{
    char path[PATH_MAX];

    ta_json_put_string(json, "order", NAME_OF(orders, run->order));
    ta_json_put_double(json, "status",
                       run->elapsed_s > 0 ? (double)run->status : NAN);
    put_number(json, "elapsed_seconds", run->elapsed_s);
    put_number(json, "mpi_seconds", run->mpi_s);
    put_number(json, "saving_share", run->saving_share);
    put_number(json, "saving_seconds", run->saving_s);
    ta_json_put_string(json, "fit", NAME_OF(fits, run->fit));
    put_text(json, "why_unrecorded", run->why_unrecorded);
    put_text(json, "recording",
             ta_runs_recording(folder, run, path) ? path : "");
}

void ta_runs_json(struct ta_json *json, const char *key, const char *folder,
                  const struct ta_journal_entry *entry)
{
    if (!entry) {
        ta_json_put_string(json, key, NULL);
        return;
    }
    ta_json_open_object(json, key);
    ta_json_put_string(json, "application", entry->executable);
    put_text(json, "path", entry->path);
    ta_json_put_double(json, "time", floor(entry->time_s));
    ta_json_put_u64(json, "job", entry->job);
    ta_json_put_u64(json, "step", entry->step);
    ta_json_put_u64(json, "ranks", entry->ranks);
    ta_json_put_u64(json, "nodes", entry->nodes);
    put_text(json, "profile", entry->profile);
    put_text(json, "algorithm", entry->algorithm);
    if (entry->verdict) {
        ta_json_put_string(json, "verdict", verdict_of(entry));
        ta_json_put_u64(json, "rounds", entry->rounds);
        ta_json_put_double(json, "ratio", entry->ratio);
        ta_json_put_double(json, "ratio_low", entry->ratio_low);
        ta_json_put_double(json, "ratio_high", entry->ratio_high);
    } else {
        put_run(json, folder, entry);
    }
    ta_json_close(json);
}

struct search {
    const struct ta_step_entry *step;
    uint64_t placement;
    struct ta_past *past;
};

/* It fails at the journal that has the step, as a run or within a trial. */
static int look_in(void *context, const char *folder, struct ta_error *err)
{
    const struct search *search = context;
    struct ta_past *past = search->past;
    bool has_step = false;

    (void)err;
    if (ta_journal_read(folder, &past->journal, NULL))
        return 0;
    for (size_t i = 0; i < past->journal.count; i++) {
        const struct ta_journal_entry *entry = &past->journal.entry[i];

        if (entry->job != search->step->job)
            continue;
        if (!entry->verdict && entry->step == search->step->step &&
            fabs(entry->time_s - search->step->time_s) < SAME_STEP_S)
            past->run = entry;
        has_step |= past->run ||
                    (entry->verdict && entry->placement == search->placement);
    }
    if (!has_step) {
        ta_journal_clear(&past->journal);
        return 0;
    }
    snprintf(past->folder, sizeof(past->folder), "%s", folder);
    return -1;
}

void ta_past_find(const char *home, const struct ta_step_entry *step,
                  const struct ta_step_record *record, struct ta_past *past)
{
    struct search search = {step, ta_trial_placement(record), past};

    ta_journal_each(home, look_in, &search, NULL);
    for (size_t i = 0; i < past->journal.count; i++) {
        const struct ta_journal_entry *entry = &past->journal.entry[i];
        bool same = entry->placement == search.placement;

        if (entry->verdict &&
            entry->ranks == ta_request_ranks(&record->request) &&
            (same || !past->tried)) {
            past->trial = entry;
            past->tried = same;
        }
    }
}
