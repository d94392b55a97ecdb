#include "slurm_plugin/srun.h"

#include <stdlib.h>

#include "lib/protocol/self_test.h"
#include "slurm_plugin/internals.h"
#include "slurm_plugin/log.h"
#include "slurm_plugin/place.h"
#include "slurm_plugin/record.h"
#include "slurm_plugin/signals.h"

static struct ta_step step;
static bool wanted; /* by any component */
static bool placed;
static bool launched;

static void place_all(void)
{
    /* As in srun, a component with no command runs that of a later one. */
    for (unsigned i = step.count - 1; i > 0; i--)
        if (step.components[i - 1].command.count == 0)
            step.components[i - 1].command = step.components[i].command;
    for (unsigned i = 0; i < step.count; i++)
        if (step.components[i].choice.distribution)
            ta_place(&step, i);
    placed = true;
}

/* The PMI map covers all components, so wait for the last. */
static void component_created(slurm_step_layout_t *layout, uint32_t id)
{
    static unsigned created;

    if (!layout || created == step.count)
        return;
    step.layouts[created++] = layout;
    if (created < step.count)
        return;

    const char *job = step.components[0].job;

    /* For a job that srun has made itself, it sets only this older name. */
    if (!job)
        job = getenv("SLURM_JOB_ID_PACK_GROUP_0");
    step.job = job ? strtoul(job, NULL, 10) : 0;
    step.id = id;
    place_all();
}

static struct ta_error obstacle_at(const struct ta_config *config)
{
    struct ta_error obstacle = config->fault;
    const char *release = ta_internals_release();

    if (!obstacle.code && !ta_config_trusts(config, release) &&
        !getenv(TA_SELF_TEST_VARIABLE))
        ta_error_set(&obstacle, TA_EUNSUPPORTED,
                     "the plugin has not passed its self-test on Slurm %s; an "
                     "administrator can run topoaware doctor",
                     release);
    return obstacle;
}

/* srun calls no hook after the options of such a step, and -Q is not in force
 * before that. So this runs at its exit. */
static void explain_async(void)
{
    if (launched)
        return;
    if (wanted)
        ta_log("keeping block order: an --async step cannot be reordered");
    if (step.components[0].choice.option[TA_OPTION_RECORD])
        ta_log("an --async step cannot be recorded");
}

void ta_srun_add_component(spank_t spank, const struct ta_config *config)
{
    if (step.count == TA_MAX_GROUPS)
        return;
    step.config = config;
    step.components[step.count] = ta_choose_for_step(spank);
    if (step.count == 0 && step.components[0].is_async)
        atexit(explain_async);
    if (step.components[step.count].choice.option[TA_OPTION_RECORD])
        ta_signals_hold();
    if (step.components[step.count++].choice.distribution)
        wanted = true;
    if (!wanted)
        return;
    step.obstacle = obstacle_at(config);
    if (step.obstacle.code || step.components[step.count - 1].is_async)
        return;
    ta_signals_hold();
    if (step.count > 1)
        ta_internals_watch_steps(component_created);
}

static void place_from_hook(spank_t spank)
{
    spank_get_item(spank, S_JOB_ID, &step.job);
    spank_get_item(spank, S_JOB_STEPID, &step.id);
    if (step.id == SLURM_INTERACTIVE_STEP) /* salloc's shell */
        return;
    if (!step.obstacle.code && step.count > 1)
        ta_error_set(&step.obstacle, TA_EUNSUPPORTED,
                     "this srun does not show the plugin the components of a "
                     "heterogeneous step");
    if (!step.obstacle.code)
        step.layouts[0] = ta_internals_layout(spank, &step.obstacle);
    place_all();
}

void ta_srun_before_launch(spank_t spank)
{
    if (wanted && !placed)
        place_from_hook(spank);
    ta_record_begin(spank, &step);
    ta_signals_release();
    launched = true;
}
