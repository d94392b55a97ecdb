/* topoaware run: start a launcher with its ranks in a better order. */
#include "tools/topoaware/commands.h"
#include "tools/topoaware/run/run.h"

/* As a shell gives for a command that it cannot start. */
#define CANNOT_START 127

int cmd_run(int argc, char **argv)
{
    struct run_options asked = {0};
    const struct ta_option options[] = {
        RUN_OPTIONS(&asked),
        {"quiet", NULL, "leave out the line", .flag = &asked.quiet,
         .letter = 'q'},
        {0},
    };
    const struct ta_usage usage = {
        .program = "topoaware run",
        .operands = "-- LAUNCHER ARG...",
        .summary = "Start mpirun, mpiexec or srun with the ranks in a better "
                   "order.",
        .options = options,
        .min_operands = 1,
        .max_operands = TA_ANY_OPERANDS,
        .runs_command = true,
        .notes = "Example, in a Slurm job: topoaware run -- mpirun lmp -in "
                 "in.lj\n",
    };
    struct run_result result;
    struct ta_error err;

    cli_parse(&usage, argc, argv);
    if (run_check_options(&asked, &err))
        return cli_usage("%s", err.message);
    if (run_launch(&asked, argv, &result, &err)) {
        cli_fail(&err);
        result.status = CANNOT_START;
    }
    run_result_clear(&result);
    return result.status;
}
