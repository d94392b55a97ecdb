/* topoaware replay: hand over to the MPI program in tools/replay. */
#include "tools/common/measuring.h"
#include "tools/topoaware/commands.h"

int cmd_replay(int argc, char **argv)
{
    struct replay_args args;

    replay_parse(argc, argv, &args);
    return measuring_exec("replay", args.mpi, argv);
}
