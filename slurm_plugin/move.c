#include "slurm_plugin/move.h"

#include <string.h>

#include "lib/application/container.h"
#include "lib/base/alloc.h"

bool ta_move_is_for_mpirun(struct ta_strings command)
{
    /* Of Open MPI to 4 and from 5, MPICH, Intel MPI, and MVAPICH. */
    static const char *const daemons[] = {
        "orted",     "prted",   "hydra_pmi_proxy", "hydra_bstrap_proxy",
        "pmi_proxy", "mpispawn"};

    for (size_t i = 0; command.count && i < TA_COUNT(daemons); i++)
        if (strcmp(basename(command.at[0]), daemons[i]) == 0)
            return true;
    return false;
}

int ta_move_check(const struct ta_component *component, struct ta_error *err)
{
    const char *move = component->choice.option[TA_OPTION_MOVE];

    if (move && strcmp(move, "ranks") != 0 && strcmp(move, "nodes") != 0)
        return TA_FAIL(err, TA_EINPUT,
                       "--topoaware-move takes ranks or nodes, not '%s'", move);
    return 0;
}

const char *ta_move_limit(const struct ta_component *component,
                          const struct ta_request *request, enum ta_gpus gpus,
                          bool can_protect)
{
    const char *move = component->choice.option[TA_OPTION_MOVE];

    if (move && strcmp(move, "nodes") == 0)
        return "--topoaware-move=nodes was given";
    /* With one rank on each node, the two are the same. */
    if (ta_request_ranks(request) == request->counts.count)
        return NULL;
    if (!can_protect)
        return "this srun does not let the plugin protect MPI";
    if (move)
        return NULL;
    if (ta_container_hides_variables(component->command.at,
                                     component->command.count))
        return "the settings that protect MPI may not reach this container";
    return ta_move_risk(gpus, component->binds_by_list);
}
