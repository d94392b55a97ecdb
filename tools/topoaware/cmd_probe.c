/* topoaware probe: hand over to the MPI program in tools/probe. */
#include "tools/common/measuring.h"
#include "tools/topoaware/commands.h"

int cmd_probe(int argc, char **argv)
{
    struct probe_args args;

    probe_parse(argc, argv, &args);
    return measuring_exec("probe", args.mpi, argv);
}
