/* topoaware history: the runs and trials of applications. */
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/history/runs.h"
#include "lib/profile/store.h"
#include "tools/topoaware/commands.h"

struct application {
    char *folder;
    struct ta_journal journal; /* never empty */
};

struct listing {
    const char *wanted;    /* or NULL for all */
    char path[PATH_MAX];   /* its real path, or "" */
    char folder[PATH_MAX]; /* of what it would run as a command, or "" */
    struct application *at;
    size_t count;
    size_t capacity;
};

static void resolve(struct listing *listing, const char *home)
{
    struct ta_command command;

    if (!strchr(listing->wanted, '/') ||
        !realpath(listing->wanted, listing->path))
        *listing->path = '\0';
    ta_command_resolve(&command, (char *const[]){(char *)listing->wanted, NULL},
                       NULL);
    if (ta_journal_locate(home, &command.application, listing->folder, NULL))
        *listing->folder = '\0';
}

static bool is_wanted(const struct listing *listing, const char *folder,
                      const struct ta_journal *journal)
{
    bool wanted = !listing->wanted || !strcmp(folder, listing->folder);

    for (size_t i = 0; !wanted && i < journal->count; i++) {
        const struct ta_journal_entry *entry = &journal->entry[i];

        wanted = !strcmp(entry->executable, listing->wanted) ||
                 (*entry->path &&
                  !strcmp(entry->path,
                          *listing->path ? listing->path : listing->wanted));
    }
    return wanted && journal->count;
}

static int collect(void *context, const char *folder, struct ta_error *err)
{
    struct listing *listing = context;
    struct application one;

    if (ta_journal_read(folder, &one.journal, err)) {
        cli_note("warning: %s", err->message);
        return 0;
    }
    if (!is_wanted(listing, folder, &one.journal)) {
        ta_journal_clear(&one.journal);
        return 0;
    }
    one.folder = ta_copy(folder, strlen(folder) + 1, 1, err);
    if (!one.folder || ta_grow(&listing->at, &listing->capacity,
                               listing->count + 1, sizeof(one), err)) {
        free(one.folder);
        ta_journal_clear(&one.journal);
        return -1;
    }
    listing->at[listing->count++] = one;
    return 0;
}

static double last_run_s(const struct application *application)
{
    return application->journal.entry[application->journal.count - 1].time_s;
}

static int by_last_run(const void *left, const void *right)
{
    return (last_run_s(left) > last_run_s(right)) -
           (last_run_s(left) < last_run_s(right));
}

static int print_json(const struct listing *listing)
{
    struct ta_json json = {0};

    ta_json_open_object(&json, NULL);
    ta_json_put_u64(&json, "version", 1);
    ta_json_put_string(&json, "note", TA_RUNS_CAVEAT);
    for (int trials = 0; trials < 2; trials++) {
        ta_json_open_array(&json, trials ? "trials" : "runs");
        for (size_t a = 0; a < listing->count; a++) {
            const struct ta_journal *journal = &listing->at[a].journal;

            for (size_t i = 0; i < journal->count; i++)
                if (!journal->entry[i].verdict == !trials)
                    ta_runs_json(&json, NULL, listing->at[a].folder,
                                 &journal->entry[i]);
        }
        ta_json_close(&json);
    }
    return cli_output_json(&json);
}

static int print_text(const struct listing *listing)
{
    struct ta_buffer out = {0};

    if (!listing->count)
        return CLI_OK;
    for (size_t a = 0; a < listing->count; a++) {
        ta_runs_text(listing->at[a].folder, &listing->at[a].journal, &out);
        ta_buffer_puts(&out, "\n");
    }
    ta_buffer_puts(&out, TA_RUNS_CAVEAT "\n");
    return cli_output(&out, NULL);
}

static int run(struct listing *listing, bool json)
{
    char home[PATH_MAX];
    struct ta_error err;

    if (ta_store_home(home, &err))
        return cli_fail(&err);
    if (listing->wanted)
        resolve(listing, home);
    if (ta_journal_each(home, collect, listing, &err))
        return cli_fail(&err);
    if (listing->count)
        qsort(listing->at, listing->count, sizeof(*listing->at), by_last_run);
    else
        cli_note("no run of %.200s is known; they come from your steps with "
                 "--distribution=topoaware, and from topoaware run",
                 listing->wanted ? listing->wanted : "any application");
    return json ? print_json(listing) : print_text(listing);
}

int cmd_history(int argc, char **argv)
{
    struct listing listing = {0};
    bool json = false;
    const struct ta_option options[] = {CLI_JSON_OPTION(&json), {0}};
    const struct ta_usage usage = {
        .program = "topoaware history",
        .operands = "[APPLICATION]",
        .summary = "List an application's runs and trials.",
        .options = options,
        .max_operands = 1,
        .notes = "APPLICATION is the name or the path of a program or script. "
                 "Nothing means all.\n"};

    if (cli_parse(&usage, argc, argv) == 1)
        listing.wanted = argv[0];
    int status = run(&listing, json);

    for (size_t a = 0; a < listing.count; a++) {
        free(listing.at[a].folder);
        ta_journal_clear(&listing.at[a].journal);
    }
    free(listing.at);
    return status;
}
