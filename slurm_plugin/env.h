/* env.h - environment variables, on both sides of a launch.
 *
 * `remote` is slurmstepd's SPANK handle, for the tasks' environment, or NULL
 * for this process's. */
#ifndef TA_PLUGIN_ENV_H
#define TA_PLUGIN_ENV_H

#include <slurm/spank.h>
#include <stdbool.h>

#include "lib/base/buffer.h"

/* The plugin's own variables. Slurm passes SLURM_* on under any --export, and
 * srun, sbatch and salloc drop those that they inherit with this prefix. */
#define TA_ENV_PREFIX "SLURM_TOPOAWARE_"

struct ta_env_name {
    char text[128];
};

/* The name with a number after it. */
struct ta_env_name ta_env_numbered(const char *name, unsigned number);
/* The name of a Slurm variable for one component of a heterogeneous job. */
struct ta_env_name ta_env_of_group(const char *name, unsigned group);

/* NULL if unset. Valid until the variable changes. */
const char *ta_env_get(spank_t remote, const char *name);
/* A value of NULL unsets. */
bool ta_env_set(spank_t remote, const char *name, const char *value);
void ta_env_unset_all(const char *prefix);

/* In srun: send text of any length to the step's nodes, in pieces. */
bool ta_env_send(const char *name, const char *text);
/* In slurmstepd: append that text to out and unset its pieces. False if none
 * was sent, or there is no memory. */
bool ta_env_receive(spank_t remote, const char *name, struct ta_buffer *out);

#endif
