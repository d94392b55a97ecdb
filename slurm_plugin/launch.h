/* launch.h - give a reordered step's tasks the settings of lib/mpi/protect.h.
 *
 * They are added to the environment that srun hands to slurm_step_launch().
 * That is after --export has had its say, and needs no plugin on the nodes. */
#ifndef TA_PLUGIN_LAUNCH_H
#define TA_PLUGIN_LAUNCH_H

#include <stdbool.h>

/* Before the launch. False if this srun's launch is out of reach. */
bool ta_launch_watch(void);

/* Protect the watched launch. That covers every component of a heterogeneous
 * step, since their ranks must agree on how a collective is done. */
void ta_launch_protect(void);

#endif
