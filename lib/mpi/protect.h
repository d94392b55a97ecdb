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
 * call to MPICH's general code, which does not know the nodes. Its algorithm
 * smp does, but cannot be forced: some releases then use it even where it does
 * not apply.
 *
 * Intel MPI 2021.17 gets MPI_Allgather wrong in place, into types that
 * interleave, for some counts of a communicator's ranks on each node. Its
 * setting chooses the algorithm that gathers and then broadcasts, which is
 * right and knows the nodes.
 *
 * All see only which ranks share a node. So an order that moves whole nodes
 * changes nothing for them, in any communicator, and needs no settings. */
#ifndef TA_MPI_PROTECT_H
#define TA_MPI_PROTECT_H

#include <stdbool.h>

#include "lib/base/environment.h"
#include "lib/base/error.h"

/* A set of these is an unsigned. */
enum ta_mpi_fault {
    TA_FAULT_HAN = 1,
    TA_FAULT_MPICH = 2,
    TA_FAULT_INTEL = 4,
};

/* The settings against one fault, as a shell command for people. */
const char *ta_protect_command(enum ta_mpi_fault fault);

/* In both, a NULL environment is this process's own. */

/* Add the settings against all faults. A user's own value for one of them stays
 * if it is safe. The environment outranks Open MPI's mca-params.conf files.
 * They are also handed on to Apptainer's containers, which may drop or override
 * the host's variables. Doing it twice changes nothing more. */
int ta_protect_apply(const struct ta_environment *environment,
                     struct ta_error *err);

/* The faults that the environment has no settings against. Switching han off
 * counts as one. */
unsigned ta_protect_missing(const struct ta_environment *environment);

#endif
