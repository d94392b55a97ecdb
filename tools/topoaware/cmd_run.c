/* topoaware run: start a launcher with its ranks in a better order. */
#include "lib/protocol/message.h"
#include "tools/topoaware/commands.h"
#include "tools/topoaware/run/run.h"

int cmd_run(int argc, char **argv)
{
    struct run_options asked = {0};
    const struct ta_option options[] = {
        {"profile", "PROFILE", "a registered name, a file or a pattern",
         .text = &asked.profile},
        {"machine", "FILE",
         "the network (default: mapd's, or Slurm's topology)",
         .text = &asked.machine},
        {"algorithm", "NAME", "auto, or an algorithm by name",
         .text = &asked.algorithm},
        {"objective", "NAME", "balanced, hops, congestion or time",
         .text = &asked.objective},
        {"effort", "LEVEL", "fast, normal or best", .text = &asked.effort},
        {"pin", "first|none",
         "whether rank 0 stays on its node (default: first)",
         .text = &asked.pin},
        {"move", "ranks|nodes", "what may move (default: ranks, where safe)",
         .text = &asked.move},
        {"learn", "on|off", "whether to record and check the run (default: on)",
         .text = &asked.learn},
        {"time-limit", "SECONDS",
         "the longest delay of the launch (default: 30)",
         .text = &asked.time_limit},
        {"socket", "PATH", "mapd's socket (default: " TA_DEFAULT_SOCKET ")",
         .text = &asked.socket},
        {"quiet", NULL, "leave out the line", .flag = &asked.quiet,
         .letter = 'q'},
        {0},
    };
    const struct ta_usage usage = {
        .program = "topoaware run",
        .operands = "-- LAUNCHER ARG...",
        .summary = "Start mpirun, mpiexec, srun or torchrun with the ranks in "
                   "a better order.",
        .options = options,
        .min_operands = 1,
        .max_operands = TA_ANY_OPERANDS,
        .runs_command = true,
        .notes = "Example, in a Slurm job: topoaware run -- mpirun lmp -in "
                 "in.lj\n",
    };
    struct ta_error err;
    double limit_s;

    cli_parse(&usage, argc, argv);
    if (run_options_check(&asked, &limit_s, &err))
        return cli_usage("%s", err.message);
    return run_launch(&asked, argv);
}
