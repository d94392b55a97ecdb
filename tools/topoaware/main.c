/* The topoaware command. */
#include "config.h"

#include <stdio.h>
#include <string.h>

#include "tools/topoaware/commands.h"

#define ROW(name, summary) {#name, summary, cmd_##name},
static const struct cli_command commands[] = {COMMANDS(ROW){0}};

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
