/* protect.h - the settings that keep MPI right under any order of ranks.
 *
 * Open MPI's component han (the default in 5, a choice in 4.1) has faults that
 * a new order can bring out:
 *
 * - It orders the nodes by their k-th lowest rank to move data, and by their
 *   lowest rank to put it back. Where the two differ, MPI_Gather and
 *   MPI_Scatter return shuffled data.
 * - It takes the two sides of a call to have like types. If they do not,
 *   MPI_Gather and MPI_Allgather return wrong data, and an MPI_Bcast that it
 *   cuts into segments hangs. That is so in any order, but han serves only
 *   communicators with as many ranks on each of several nodes, and a new order
 *   changes which those are.
 *
 * The settings give the gathers and the scatter to another component, and keep
 * broadcasts whole.
 *
 * The device ch4 of MPICH 4.0 and 4.1 gets MPI_Reduce of over 2 KiB wrong where
 * a communicator's rank 0 is alone on its node. One more setting gives that
 * call to MPICH's general code.
 *
 * Both see only which ranks share a node. So an order that moves whole nodes
 * changes nothing for them, in any communicator, and needs no settings. */
#ifndef TA_MPI_PROTECT_H
#define TA_MPI_PROTECT_H

#include <stdbool.h>

#include "lib/base/environment.h"
#include "lib/base/error.h"

/* Open MPI's settings as a shell command, for people. */
#define TA_PROTECT_COMMAND                                                     \
    "export OMPI_MCA_coll_han_gather_dynamic_global_communicator_module=3 "    \
    "OMPI_MCA_coll_han_scatter_dynamic_global_communicator_module=3 "          \
    "OMPI_MCA_coll_han_allgather_dynamic_global_communicator_module=3 "        \
    "OMPI_MCA_coll_han_bcast_segsize=0 "                                       \
    "OMPI_MCA_coll_han_use_dynamic_file_rules=0"

/* In both, a NULL environment is this process's own. */

/* Add the settings. A user's own value for one of them stays if it is safe.
 * The environment outranks Open MPI's mca-params.conf files. Doing it twice
 * changes nothing more. */
int ta_protect_apply(const struct ta_environment *environment,
                     struct ta_error *err);

/* Whether the environment has Open MPI's settings, or switches han off. */
bool ta_protect_present(const struct ta_environment *environment);

#endif
