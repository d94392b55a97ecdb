#include "slurm_plugin/pmi.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "slurm_plugin/env.h"
#include "slurm_plugin/internals.h"
#include "slurm_plugin/layout.h"

#define PMIX_MAP "SLURM_PMIX_MAPPING_SERV"
#define LONG_MAP TA_ENV_PREFIX "MAP"

struct ta_pmi ta_pmi_of_step(slurm_step_layout_t *const *layouts,
                             unsigned count, bool long_pmix_map)
{
    const char *type = getenv("SLURM_MPI_TYPE");

    /* srun always sets it. Should that change, assume the tightest limit. */
    type = type ? type : "pmi2";
    struct ta_pmi pmi = {type, ta_pmi_budget_of(type), false, layouts, count};

    if (pmi.budget.bytes == TA_PMIX_MAP_BYTES && long_pmix_map && count == 1) {
        pmi.send_long = true;
        pmi.budget.bytes = 0;
    }
    return pmi;
}

/* Number the nodes of all components in turn, as srun does for MPI: by name if
 * there are several components and they share no node. */
static void number_nodes(const struct ta_pmi *pmi, uint32_t nodes,
                         uint32_t *number)
{
    for (uint32_t node = 0; node < nodes; node++)
        number[node] = node;
    if (pmi->count == 1)
        return;

    void *listed = slurm_hostlist_create(NULL);
    void *sorted = slurm_hostlist_create(NULL);

    for (unsigned i = 0; i < pmi->count; i++) {
        slurm_hostlist_push(listed, pmi->layouts[i]->node_list);
        slurm_hostlist_push(sorted, pmi->layouts[i]->node_list);
    }
    slurm_hostlist_uniq(sorted);
    if ((uint32_t)slurm_hostlist_count(sorted) == nodes) {
        for (uint32_t node = 0; node < nodes; node++) {
            char *name = slurm_hostlist_shift(listed);

            number[node] = slurm_hostlist_find(sorted, name);
            free(name);
        }
    }
    slurm_hostlist_destroy(listed);
    slurm_hostlist_destroy(sorted);
}

/* The ranks of all components, and their nodes as srun numbers them. */
struct whole_step {
    size_t ranks;
    uint32_t nodes;
    uint32_t *node_of; /* for free() */
};

/* The step, if one component had this order. */
static int join(const struct ta_pmi *pmi, unsigned component,
                const uint32_t *order, struct whole_step *step,
                struct ta_error *err)
{
    size_t ranks = 0;
    uint32_t nodes = 0;

    for (unsigned i = 0; i < pmi->count; i++) {
        ranks += pmi->layouts[i]->task_cnt;
        nodes += pmi->layouts[i]->node_cnt;
    }

    uint32_t *node_of = ta_alloc(ranks + nodes, sizeof(*node_of), err);

    *step = (struct whole_step){ranks, nodes, node_of};
    if (!node_of)
        return -1;

    uint32_t *part = node_of;
    uint32_t *number = node_of + ranks;

    number_nodes(pmi, nodes, number);
    for (unsigned i = 0; i < pmi->count; i++) {
        const slurm_step_layout_t *layout = pmi->layouts[i];

        if (i == component && order)
            memcpy(part, order, layout->task_cnt * sizeof(*part));
        else
            ta_layout_read(layout, part);
        for (uint32_t rank = 0; rank < layout->task_cnt; rank++)
            part[rank] = number[part[rank]];
        part += layout->task_cnt;
        number += layout->node_cnt;
    }
    return 0;
}

uint32_t ta_pmi_budget(const struct ta_pmi *pmi, unsigned component)
{
    size_t limit = pmi->budget.bytes;
    struct whole_step step = {0};
    size_t used = 0;
    bool shared = limit && pmi->count > 1 &&
                  !join(pmi, component, NULL, &step, NULL) &&
                  !ta_pmi_map_measure(pmi->budget, step.node_of, step.ranks,
                                      step.nodes, &used, NULL);

    free(step.node_of);
    if (!shared)
        return limit;
    /* Leave the later components their share, and room for node numbers that
     * have more digits in the whole step than in this component. */
    return used + 2 < limit
               ? 1 + (limit - used) / (pmi->count - component) * 3 / 4
               : 1;
}

/* Write the map that must take the place of Slurm's own, if any must. */
static int write_map(const struct ta_pmi *pmi, struct whole_step *step,
                     struct ta_buffer *map, struct ta_error *err)
{
    size_t limit = pmi->send_long ? TA_PMIX_MAP_BYTES : pmi->budget.bytes;
    size_t length = ta_pmi_map_length(step->node_of, step->ranks);

    if (!limit || length <= limit)
        return 0;
    if (pmi->budget.renumbers && ta_internals_watch_pmi2_map()) {
        if (ta_pmi_map_renumber(step->node_of, step->ranks, step->nodes, err))
            return -1;
        length = ta_pmi_map_length(step->node_of, step->ranks);
    }
    if (length > limit && !pmi->send_long)
        return TA_FAIL(err, TA_ELIMIT,
                       "the order needs a PMI map of %zu bytes, and %s takes "
                       "%zu; %s",
                       length, pmi->type, limit,
                       limit == TA_PMI2_MAP_BYTES
                           ? "try --mpi=pmix"
                           : "see long_pmix_map in topoaware-plugin(8)");
    ta_pmi_map_write(step->node_of, step->ranks, map);
    return ta_buffer_check(map, err);
}

int ta_pmi_apply(const struct ta_pmi *pmi, unsigned component,
                 const uint32_t *node_of, struct ta_error *err)
{
    struct whole_step step;
    struct ta_buffer map = {0};
    bool failed = join(pmi, component, node_of, &step, err) ||
                  write_map(pmi, &step, &map, err);

    if (!failed && map.size && pmi->send_long &&
        !ta_env_send(LONG_MAP, map.data))
        failed = TA_FAIL(err, TA_ENOMEM, "no memory for the PMI map");
    if (!failed && ta_layout_write(pmi->layouts[component], node_of, err)) {
        ta_env_unset_all(LONG_MAP);
        failed = true;
    }
    /* This also drops the map that an earlier component's order needed. */
    if (!failed && pmi->budget.renumbers) {
        ta_internals_replace_pmi2_map(map.size ? map.data : NULL);
        map = (struct ta_buffer){0};
    }
    ta_buffer_clear(&map);
    free(step.node_of);
    if (failed)
        return -1;
    /* Any one component's layout may pick the encoder for the whole step. */
    for (unsigned i = 0; i < pmi->count; i++)
        ta_layout_mark_irregular(pmi->layouts[i]);
    return 0;
}

void ta_pmi_receive(spank_t remote)
{
    struct ta_buffer map = {0};

    if (ta_env_receive(remote, LONG_MAP, &map) &&
        !ta_internals_set_long(remote, PMIX_MAP, map.data))
        slurm_error("topoaware: cannot hand the PMI map to mpi/pmix");
    ta_buffer_clear(&map);
}

void ta_pmi_hide(spank_t remote)
{
    const char *map = ta_env_get(remote, PMIX_MAP);

    if (map && strlen(map) > TA_PMIX_MAP_BYTES)
        ta_env_set(remote, PMIX_MAP, NULL);
}
