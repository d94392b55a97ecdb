/* relay.h - stand between a launcher and those who signal it.
 *
 * A terminal, timeout(1) and Slurm signal a whole group of processes, and so
 * reach the launcher themselves. A second copy would make mpirun or srun give
 * up an orderly end, or a program write its checkpoint twice. So an idle
 * process beside the launcher tells which signals came to others too. */
#ifndef TA_TOOL_RUN_RELAY_H
#define TA_TOOL_RUN_RELAY_H

#include <signal.h>
#include <sys/types.h>

/* Before the launcher starts: block every signal that can be passed on. */
void relay_hold(sigset_t *before);

/* Pass signals on until it ends, and give its status as a shell would. If this
 * process is killed meanwhile, the launcher gets SIGTERM. */
int relay_wait(pid_t launcher);

#endif
