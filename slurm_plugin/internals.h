/* internals.h - all that rests on parts of Slurm that are not its API.
 *
 * Each assumption is checked before anything is written, and a failed check
 * leaves the step as Slurm made it. docs/plugin.md lists them by release. */
#ifndef TA_PLUGIN_INTERNALS_H
#define TA_PLUGIN_INTERNALS_H

#include <slurm/slurm.h>
#include <slurm/spank.h>
#include <stdbool.h>

#include "lib/base/error.h"

/* The releases whose source the assumptions were checked against. */
#define TA_KNOWN_RELEASES "22.05,23.02,23.11,24.05,24.11,25.05,25.11,26.05"

/* The release that the plugin was built for, as "22.05". Slurm refuses to load
 * it into any other. */
const char *ta_internals_release(void);

/* In slurm_spank_local_user_init: the layout that srun is about to launch. */
slurm_step_layout_t *ta_internals_layout(spank_t spank, struct ta_error *err);

/* By that hook, srun has copied the layouts of a heterogeneous step. So have
 * `created` called with each as it arrives from the controller, or with NULL
 * for one that fails the checks. False if srun cannot be watched. */
typedef void ta_created_fn(slurm_step_layout_t *layout, uint32_t step);
bool ta_internals_watch_steps(ta_created_fn *created);

/* Before the launch: can the map that mpi/pmi2 sends to the nodes be replaced?
 */
bool ta_internals_watch_pmi2_map(void);

/* After a yes: have it send this map, which is taken over, or its own for NULL.
 */
void ta_internals_replace_pmi2_map(char *map);

/* Was srun given -Q? */
bool ta_internals_quiet(void);

/* From 26.05 on: the last signal that srun caught before its launch, or 0; and
 * srun's own descriptor that polls readable after one, or -1. */
int ta_internals_early_signal(void);
int ta_internals_signal_event(void);

/* In slurmstepd: spank_setenv() for a value past its limit of 128 KiB. The
 * variable must be unset again before a task is started. */
bool ta_internals_set_long(spank_t spank, const char *name, const char *value);

#endif
