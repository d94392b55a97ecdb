/* cray.h - Cray MPICH refuses any layout but block, and reorders ranks itself
 * from a file. So the layout stays, and each task is given that file. */
#ifndef TA_PLUGIN_CRAY_H
#define TA_PLUGIN_CRAY_H

#include <slurm/spank.h>

#include "lib/protocol/message.h"
#include "slurm_plugin/config.h"

/* In srun. mpi_type is the value of --mpi. */
bool ta_cray_applies(enum ta_cray_mode mode, const char *mpi_type);
/* Fails if the user has chosen an order already. */
int ta_cray_check(struct ta_error *err);
int ta_cray_send(const struct ta_request *request, const uint32_t *node_of,
                 struct ta_error *err);

/* In a task, as its user: make the file and set the variables. */
void ta_cray_receive(spank_t remote);

/* In a Slurm command that such a task runs: unset them again. */
void ta_cray_forget(void);

#endif
