/* topoaware cores runs a program of its own: see tools/cores. */
#include <unistd.h>

#include "tools/topoaware/commands.h"

#define PROGRAM TA_PKGLIBEXECDIR "/topoaware-cores"

int cmd_cores(int argc, char **argv)
{
    struct ta_error err;

    (void)argc;
    execv(PROGRAM, argv);
    ta_error_system(&err, "cannot run %s", PROGRAM);
    return cli_fail(&err);
}
