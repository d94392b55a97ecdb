/* pmi.h - keep a step's PMI map within what its MPI can take.
 *
 * An oversized map crashes MPICH under pmi2, and fails the launch under pmix.
 * One map covers all components of a heterogeneous step. */
#ifndef TA_PLUGIN_PMI_H
#define TA_PLUGIN_PMI_H

#include <slurm/slurm.h>
#include <slurm/spank.h>
#include <stdbool.h>

#include "lib/slurm/pmi_map.h"

struct ta_pmi {
    const char *type; /* the value of --mpi */
    struct ta_pmi_budget budget;
    bool send_long; /* a map past pmix's limit goes to the nodes in pieces */
    slurm_step_layout_t *const *layouts; /* of each component */
    unsigned count;
};

struct ta_pmi ta_pmi_of_step(slurm_step_layout_t *const *layouts,
                             unsigned count, bool long_pmix_map);

/* How long one component's own map may become; 0 for any length. */
uint32_t ta_pmi_budget(const struct ta_pmi *pmi, unsigned component);

/* Give one component this order, if the step's map then still fits, if need be
 * with its nodes renumbered. A failure changes nothing. */
int ta_pmi_apply(const struct ta_pmi *pmi, unsigned component,
                 const uint32_t *node_of, struct ta_error *err);

/* In slurmstepd: join a long map before mpi/pmix reads it, and drop it from
 * each task, which could not be started with it. */
void ta_pmi_receive(spank_t remote);
void ta_pmi_hide(spank_t remote);

#endif
