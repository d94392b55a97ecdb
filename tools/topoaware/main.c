/* The topoaware command. */
#include "config.h"

#include <stdio.h>
#include <string.h>

#include "tools/topoaware/commands.h"

static const struct cli_command commands[] = {
    {"map", "find a better placement of a job's ranks", cmd_map},
    {"score", "judge a placement", cmd_score},
    {"compare", "set the algorithms side by side on one problem", cmd_compare},
    {"report", "show a problem and its placement as a web page", cmd_report},
    {"cores", "count the bytes between the parts of a node", cmd_cores},
    {"profile", "register, list, show, export and remove traffic profiles",
     cmd_profile},
    {"record", "run an MPI program and register its traffic", cmd_record},
    {"machine", "show, query and import a machine's network", cmd_machine},
    {"explain", "tell what was done for a job step, and why", cmd_explain},
    {"replay", "replay a profile's traffic and time it (under srun)",
     cmd_replay},
    {"probe", "measure the network (under srun)", cmd_probe},
    {"fit", "fit the machine's time model to measurements", cmd_fit},
    {"status", "show what this node's mapd has done", cmd_status},
    {"doctor", "check the installation, and say how to mend it", cmd_doctor},
    {0},
};

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--version") == 0) {
        puts(PACKAGE_STRING);
        return cli_finish(CLI_OK);
    }
    return cli_finish(cli_dispatch(
        "topoaware", "Place MPI ranks to suit their traffic and the network.",
        commands, argc, argv));
}
