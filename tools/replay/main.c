/* The MPI program behind topoaware replay. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/random.h"
#include "lib/mpi/protect.h"
#include "lib/text/units.h"
#include "tools/mpi/host_table.h"
#include "tools/replay/player.h"

/* Say how long the rest will take, if it is longer than this. */
#define LONG_WAIT_S 30

static void announce(const struct plan *plan, unsigned rounds)
{
    const double *metrics = plan->timings.placements[0].metrics;

    cli_note("timing %zu placements %u times each, with %s in %.0f messages",
             plan->timings.count, rounds,
             ta_units_bytes(metrics[TA_METRIC_TV]).text, metrics[TA_METRIC_TM]);
}

/* Each round takes the placements in a new order, so that neither a drift in
 * the machine nor what ran just before favours one. Only process 0 has
 * timings. */
static void run_rounds(struct player *player, unsigned rounds,
                       struct ta_timings *timings)
{
    uint32_t count = player->placements;
    uint32_t *order = world_alloc(count, sizeof(*order));
    struct ta_random random = {0};
    struct ta_error err;

    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    for (unsigned round = 0; round < rounds; round++) {
        double rest_s = 0;

        ta_random_shuffle(&random, order, count);
        for (uint32_t i = 0; i < count; i++) {
            double seconds = fmax(1e-9, player_play(player, order[i]));

            rest_s += seconds * (rounds - 1);
            if (timings && ta_timed_add_round(&timings->placements[order[i]],
                                              seconds, &err))
                world_fail(&err);
        }
        if (timings && round == 0 && rest_s > LONG_WAIT_S)
            cli_note("the other rounds will take about %s",
                     ta_units_seconds(rest_s).text);
    }
    free(order);
}

static int write_results(const struct replay_args *args,
                         struct ta_timings *timings)
{
    struct ta_buffer out = {0};
    struct ta_json json = {0};
    struct ta_error err;

    if (ta_timings_judge(timings, &err))
        return cli_fail(&err);
    if (!args->samples &&
        timings->placements[timings->count - 1].outcome == TA_OUTCOME_TOO_FEW)
        cli_note("warning: %u rounds are too few to tell any difference from "
                 "noise",
                 args->rounds);
    if (args->json) {
        ta_timings_json(timings, &json);
        out.failed |= ta_json_print(&json, TA_JSON_INDENTED, &out, &err) != 0;
    } else if (args->csv) {
        ta_timings_csv(timings, &out);
    } else {
        ta_timings_table(timings, &out);
    }

    int status = measuring_output(&out, args->output);

    /* With the data in a file, the terminal is free for the table. */
    if (status == CLI_OK && (args->json || args->csv) && args->output &&
        strcmp(args->output, "-") != 0) {
        ta_timings_table(timings, &out);
        status = cli_output(&out, NULL);
    }
    return status;
}

static void measure(const struct replay_args *args,
                    const struct ta_placement *hosts, struct plan *plan)
{
    struct player player;

    if (hosts)
        announce(plan, args->rounds);
    player_init(&player, plan, hosts);
    run_rounds(&player, args->rounds, hosts ? &plan->timings : NULL);
    player_clear(&player);
}

int main(int argc, char **argv)
{
    struct replay_args args;
    struct plan plan = {0};
    struct ta_error err;

    replay_parse(argc, argv, &args);
    /* A reordered program runs with these, and they change its collectives. */
    if (ta_protect_apply(NULL, &err))
        return cli_finish(cli_fail(&err));
    world_start();

    struct ta_placement *hosts = host_table_gather();
    int status = hosts ? plan_make(&args, hosts, &plan) : CLI_OK;

    /* Only process 0 fails, so that the launcher reports one task. */
    if (world_share((uint64_t)status) == CLI_OK) {
        measure(&args, hosts, &plan);
        if (hosts)
            status = write_results(&args, &plan.timings);
    }
    plan_clear(&plan);
    ta_placement_destroy(hosts);
    world_finish();
    return cli_finish(status);
}
