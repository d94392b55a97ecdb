/* topoaware record: run an MPI program and register its traffic. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "lib/application/application.h"
#include "lib/base/alloc.h"
#include "lib/profile/store.h"
#include "lib/record/folder.h"
#include "lib/record/settings.h"
#include "lib/text/units.h"
#include "tools/topoaware/commands.h"
#include "tools/topoaware/launcher.h"
#include "tools/topoaware/profile_commands.h"
#include "tools/topoaware/run/launchers.h"

struct request {
    const char *name;
    const char *executable;
    const char *finish;
    const char *start;
    struct profile_place place;
    unsigned status; /* of the launcher */
    double skip_s;   /* below 0 if not given */
    bool paused;
    bool prepare;
    bool recover;
    bool quiet;
};

static void add_message(void *sum, uint32_t from, uint32_t to, uint64_t bytes)
{
    (void)from;
    (void)to;
    *(double *)sum += (double)bytes;
}

/* As many as an exported matrix has for it. */
static double bytes_of_call(struct ta_collective call)
{
    const struct ta_schedule *schedule = ta_schedule_usual(&call);
    double pairs = call.members * (call.members - 1.0);
    double bytes = 0;

    for (uint32_t r = 0; r < ta_schedule_rounds(schedule, &call); r++) {
        double listed = 0;
        struct ta_round round =
            ta_schedule_round(schedule, &call, r, add_message, &listed);

        bytes +=
            round.repeats * (listed + pairs * (double)round.all_to_all_bytes);
    }
    return bytes;
}

static void announce(const char *name, const struct ta_profile *profile)
{
    const struct ta_about *about = &profile->about;
    const struct ta_phases *phases = &profile->phases;
    double bytes = 0;

    for (uint32_t i = 0; i < phases->calls_count; i++)
        bytes += (double)phases->calls[i].count *
                 bytes_of_call(ta_calls_one(phases, &phases->calls[i]));
    for (unsigned k = 0; k < TA_KINDS; k++) {
        const struct ta_traffic *matrix = profile->kind[k].matrix;

        for (size_t i = 0; matrix && i < matrix->first[matrix->ranks]; i++)
            bytes += (double)matrix->bytes[i];
    }
    cli_note("recorded %s%s%s: %u ranks, %s in %s, %.0f%% of it in MPI%s", name,
             *about->executable ? " for " : "", about->executable,
             profile->ranks, ta_units_bytes(bytes).text,
             ta_units_seconds(about->run_s).text, 100 * about->mpi_share,
             about->partial  ? "; partial: the job did not finish"
             : about->failed ? "; the job failed"
                             : "");
}

static int add_profile(const struct request *request,
                       const struct ta_recording *recording,
                       struct ta_replaced *replaced, struct ta_error *err)
{
    struct ta_about *about = &recording->profile->about;

    if (ta_recording_check_whole(recording, err)) {
        if (!request->recover)
            return -1;
        cli_note("warning: %s", err->message);
        size_t used = strlen(about->origin);

        snprintf(about->origin + used, sizeof(about->origin) - used,
                 "; %u ranks are missing", recording->missing);
    }
    if (request->executable)
        ta_about_assign(about, request->executable);
    /* The time limit and scancel end a healthy job with SIGTERM. */
    about->failed = request->status != 0 &&
                    !(about->partial && request->status == 128 + SIGTERM);
    about->created_s = time(NULL);
    return ta_store_add(request->place.scope, request->name, recording->profile,
                        request->recover, replaced, err);
}

static void note_kept(const struct request *request, const char *folder)
{
    struct ta_buffer place = {0};

    profile_put_place(&place, &request->place);
    cli_note("it is kept; to register it as it is, run: topoaware record "
             "--name %s%s --recover --finish %s",
             request->name, place.size ? place.data : "", folder);
    ta_buffer_clear(&place);
}

static int register_folder(const struct request *request, const char *folder)
{
    struct ta_warnings warnings = {0};
    struct ta_recording recording;
    struct ta_replaced replaced = {0};
    struct ta_error err;
    bool readable = !ta_recording_read(folder, &recording, &warnings, &err);
    bool added = readable && !add_profile(request, &recording, &replaced, &err);
    /* A job that is recovered may be running still. */
    bool keep = added ? request->recover && recording.profile->about.partial
                      : request->recover || ta_recording_has_counts(folder);

    cli_warnings(&warnings);
    if (added &&
        (!request->quiet || !ta_about_is_good(&recording.profile->about)))
        announce(request->name, recording.profile);
    if (added)
        profile_note_added(&request->place, request->name, &replaced);
    else
        cli_note("%s was not registered: %s", request->name, err.message);
    if (!added && !readable && err.code == TA_ENOTFOUND)
        cli_note("the program must call MPI_Init in a shared library, keep "
                 "LD_PRELOAD, have a glibc as new as the host's, and be able "
                 "to write to %s",
                 folder);
    if (!keep)
        ta_recording_remove(folder);
    else if (request->recover)
        cli_note("remove %s once the job is over", folder);
    else if (readable || err.code == TA_ENOMEM || err.code == TA_ESYSTEM)
        note_kept(request, folder);
    else
        cli_note("what the ranks saved is kept in %s", folder);
    ta_profile_destroy(recording.profile);
    return added ? CLI_OK : CLI_FAILED;
}

static int set_window(const struct request *request, struct ta_error *err)
{
    char seconds[32];

    snprintf(seconds, sizeof(seconds), "%.6f", request->skip_s);
    if ((request->skip_s >= 0 && setenv(TA_ENV_RECORD_SKIP, seconds, 1)) ||
        (request->paused && setenv(TA_ENV_RECORD_PAUSED, "1", 1)))
        return TA_FAIL_SYSTEM(err, "cannot set the job's environment");
    return 0;
}

static int run_launcher(char **argv, struct ta_error *err)
{
    static const char *const variables[] = {TA_RECORD_VARIABLES};
    struct launch launch;
    struct ta_environment tasks = launch_tasks(&launch);

    launch_init(&launch);
    while (*argv)
        launch_insert(&launch, NULL, *argv++);
    /* To read a variable of the tasks is to ask that they get it. */
    for (size_t i = 0; i < TA_COUNT(variables); i++)
        ta_environment_get(&tasks, variables[i]);
    launcher_forward(&launch);

    int status = launch_run(&launch, NULL, err);

    launch_clear(&launch);
    return status;
}

static int record(struct request *request, char **argv)
{
    char folder[PATH_MAX];
    struct ta_error err;
    char **script;
    int status = -1;

    if (strcmp(basename(argv[0]), "sbatch") == 0)
        return cli_usage("sbatch returns before its job runs: in the script, "
                         "use srun --topoaware-record=%s",
                         request->name);
    if (launcher_inspect(argv + 1, &script, &err) ||
        ta_recording_create(request->name, script, NULL, folder, &err))
        return cli_fail(&err);
    if (!set_window(request, &err) &&
        !ta_recording_switch_on(NULL, folder, &err))
        status = run_launcher(argv, &err);
    if (status < 0) {
        ta_recording_remove(folder);
        return cli_fail(&err);
    }
    request->status = (unsigned)status;
    int registered = register_folder(request, folder);

    return status ? status : registered;
}

static int prepare(const struct request *request, char **argv)
{
    char folder[PATH_MAX];
    struct ta_error err;
    char **script;

    if (launcher_inspect(argv, &script, &err) ||
        ta_recording_create(request->name, argv, request->start, folder, &err))
        return cli_failf("%s will not be recorded: %s", request->name,
                         err.message);
    printf("%s\n", folder);
    return CLI_OK;
}

static int run(struct request *request, int count, char **argv)
{
    bool launches = !request->recover && !request->finish;
    char folder[PATH_MAX];
    struct ta_error err;

    if (!request->name)
        return cli_usage("record needs --name NAME");
    if (ta_store_check_name(request->name, &err))
        return cli_usage("%s", err.message);
    if (request->prepare && !launches)
        return cli_usage("--prepare goes with neither --finish nor --recover");
    if ((request->start && !request->prepare) ||
        (request->status && !request->finish))
        return cli_usage("--chdir goes with --prepare, and --status with "
                         "--finish");
    if (launches && !count)
        return cli_usage("record needs a command, as in: topoaware record "
                         "--name %s -- mpirun -n 64 ./app",
                         request->name);
    if (!launches && count)
        return cli_usage("--finish and --recover run no command");
    if ((!launches || request->prepare) &&
        (request->paused || request->skip_s >= 0))
        return cli_usage("--skip and --paused need a command to run");
    if (request->prepare && (request->executable || request->place.project))
        return cli_usage("give --%s to --finish, not to --prepare",
                         request->executable ? "for" : "project");
    int status = profile_enter(&request->place);

    if (status != CLI_OK)
        return status;
    if (request->place.project && ta_store_prepare(request->place.scope, &err))
        return cli_fail(&err);
    if (launches)
        return request->prepare ? prepare(request, argv)
                                : record(request, argv);
    if (request->finish)
        return ta_recording_check(request->finish, &err)
                   ? cli_fail(&err)
                   : register_folder(request, request->finish);
    return ta_recording_find(request->name, folder, &err)
               ? cli_fail(&err)
               : register_folder(request, folder);
}

int cmd_record(int argc, char **argv)
{
    struct request request = {.skip_s = -1};
    const struct ta_option options[] = {
        {"name", "NAME", "register the profile under this name",
         .text = &request.name},
        {"for", "EXECUTABLE", "use it for this program (default: the one run)",
         .text = &request.executable},
        PROFILE_PROJECT_OPTION(&request.place,
                               "share it with the group of this folder"),
        {"skip", "SECONDS", "leave out this long after MPI_Init",
         .real = &request.skip_s, .max = 1e9},
        {"paused", NULL, "leave out everything before MPI_Pcontrol(1)",
         .flag = &request.paused},
        {"recover", NULL, "register what the last recording of NAME left",
         .flag = &request.recover},
        {"prepare", NULL, "only make a folder to record PROGRAM in; print it",
         .flag = &request.prepare},
        {"finish", "FOLDER", "register the recording in a prepared folder",
         .text = &request.finish},
        {"chdir", "FOLDER", "with --prepare: where PROGRAM will start",
         .text = &request.start},
        {"status", "N", "with --finish: the launcher's exit status",
         .count = &request.status, .max = 255},
        {"quiet", NULL, "say nothing if all went well", .flag = &request.quiet,
         .letter = 'q'},
        {0},
    };
    const struct ta_usage usage = {
        .program = "topoaware record",
        .operands = "-- LAUNCHER ARG...",
        .summary = "Run an MPI program and register its traffic as a profile.",
        .options = options,
        .max_operands = TA_ANY_OPERANDS,
        .runs_command = true,
        .notes = "Example: topoaware record --name lj -- mpirun -n 64 lmp -in "
                 "in.lj\n",
    };
    int count = cli_parse(&usage, argc, argv);

    return run(&request, count, argv);
}
