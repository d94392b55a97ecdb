/* marker.h - carry a job's choices to its steps, and to no other job.
 *
 * sbatch, salloc and srun write their choices to SLURM_TOPOAWARE_* variables.
 * When the job's or step's first process starts, those are stamped with its job
 * id, and the SLURM_DISTRIBUTION=block that Slurm made of "topoaware" is taken
 * away. Any SLURM_DISTRIBUTION that a later srun finds is then the user's. */
#ifndef TA_PLUGIN_MARKER_H
#define TA_PLUGIN_MARKER_H

#include <slurm/spank.h>

#include "slurm_plugin/command_line.h"
#include "slurm_plugin/options.h"

#define TA_SLURM_DISTRIBUTION "SLURM_DISTRIBUTION"
#define TA_SBATCH_DISTRIBUTION "SBATCH_DISTRIBUTION"

/* A choice for each component of a job. */
struct ta_marker {
    struct ta_choice group[TA_MAX_GROUPS];
};

/* Fill a zeroed marker, if the environment has one for the current job. */
void ta_marker_read(struct ta_marker *marker);

/* Replace the environment's marker with this one, still unstamped. */
void ta_marker_write(const struct ta_marker *marker);

/* Stamp an unstamped marker, in the environment that env.h describes. */
void ta_marker_stamp(spank_t remote);

/* salloc starts its command itself: stamp the marker when it forks. */
void ta_marker_stamp_at_fork(void);

/* sbatch copies its environment after the first component's options: add the
 * later components' variables when it submits. */
void ta_marker_complete_at_submit(void);

#endif
