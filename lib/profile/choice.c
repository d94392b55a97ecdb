#include "lib/profile/choice.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "lib/application/application.h"
#include "lib/profile/spec.h"

/* The compiler's default says nothing of which program it is. */
#define NO_NAME "a.out"

/* Each outweighs all below it. */
enum {
    MERIT_STORED = 1,
    MERIT_EXACT_RANKS = 2, /* not a pattern that fits many */
    MERIT_PLACE = 4,       /* not a copy */
    MERIT_ARGUMENTS = 8,
    MERIT_OWN = 16,
    MERIT_GOOD = 32,
    MERIT_PROGRAM = 64,
    MERIT_RANKS = 128,
};

struct choice {
    const struct ta_command *command;
    const char *program; /* its name, in a search by command */
    uint32_t ranks;
    struct ta_store_entry *best;
    struct ta_about about; /* of the best */
    int64_t written_ns;
    unsigned merit;
    unsigned fitting;  /* profiles for these ranks */
    bool mixed;        /* they are of several programs */
    bool tied;         /* another name has the best merit too */
    char names[256];   /* of those with that merit */
    unsigned nearness; /* of the miss */
    struct ta_error miss;
};

static bool same_launch(const struct ta_about *recorded,
                        const struct ta_command *command)
{
    return ta_identity_equal(&recorded->identity.launch,
                             &command->application.identity.launch);
}

static bool same_place(const struct ta_about *recorded,
                       const struct ta_command *command)
{
    return ta_identity_equal(&recorded->identity.place,
                             &command->application.identity.place);
}

static bool same_program(const struct ta_about *recorded,
                         const struct ta_command *command)
{
    const char *name = recorded->executable;

    for (unsigned i = 0; recorded->by_name && i < command->name_count; i++)
        if (strcmp(name, command->names[i]) == 0)
            return true;
    if (recorded->by_name || command->coupled)
        return false;
    if (recorded->identified)
        return same_launch(recorded, command) ||
               same_place(recorded, command) ||
               ta_identity_equal(&recorded->identity.content,
                                 &command->application.identity.content);
    /* A recording of format 1 has only a base name and arguments. */
    return *name && strcmp(name, NO_NAME) != 0 &&
           !strstr(recorded->arguments, NO_NAME) &&
           (!strcmp(name, command->typed.executable) ||
            !strcmp(name, command->application.executable));
}

static bool same_arguments(const struct ta_about *recorded,
                           const struct ta_command *command)
{
    bool as_typed = !recorded->identified &&
                    !strcmp(recorded->executable, command->typed.executable);

    return same_launch(recorded, command) ||
           ta_arguments_fit(recorded, as_typed
                                          ? command->typed.arguments
                                          : command->application.arguments);
}

bool ta_arguments_differ(const struct ta_about *recorded,
                         const struct ta_command *command)
{
    return (recorded->has_arguments || recorded->arguments_check) &&
           command->typed.has_arguments && !same_arguments(recorded, command);
}

static unsigned merit_of(const struct choice *choice, enum ta_scope scope,
                         const struct ta_header *header)
{
    const struct ta_about *about = &header->about;
    const struct ta_command *command = choice->command;
    unsigned merit = MERIT_STORED;

    if (!ta_spec_check_ranks("", header->ranks, header->of_gpus, choice->ranks,
                             NULL))
        merit |= MERIT_RANKS;
    merit |= header->ranks ? MERIT_EXACT_RANKS : 0;
    merit |= scope == TA_SCOPE_USER ? MERIT_OWN : 0;
    merit |= ta_about_is_good(about) ? MERIT_GOOD : 0;
    if (command && same_program(about, command))
        merit |= MERIT_PROGRAM |
                 (same_arguments(about, command) ? MERIT_ARGUMENTS : 0) |
                 (same_place(about, command) ? MERIT_PLACE : 0);
    return merit;
}

static void weigh(struct choice *choice, const struct ta_store_entry *entry,
                  const struct ta_about *about, unsigned merit)
{
    struct stat status = {0};
    bool better = merit > choice->merit;
    size_t used = better ? 0 : strlen(choice->names);

    if (merit < choice->merit)
        return;
    if (better || strcmp(entry->name, choice->best->name) != 0) {
        snprintf(choice->names + used, sizeof(choice->names) - used, "%s%s",
                 used ? ", " : "", entry->name);
        choice->tied = !better;
    }
    stat(entry->path, &status);
    int64_t written_ns =
        status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec;

    if (!better && (about->created_s != choice->about.created_s
                        ? about->created_s < choice->about.created_s
                        : written_ns < choice->written_ns))
        return;
    *choice->best = *entry;
    choice->about = *about;
    choice->written_ns = written_ns;
    choice->merit = merit;
}

static int consider_named(void *context, const struct ta_store_entry *entry,
                          struct ta_error *err)
{
    struct choice *choice = context;
    struct ta_header header = {0};
    unsigned merit = MERIT_STORED;

    (void)err;
    if (entry->stored && !ta_stored_read_header(entry->path, &header, NULL))
        merit = merit_of(choice, entry->scope, &header);
    if (merit & MERIT_RANKS && choice->fitting++)
        choice->mixed |= !ta_about_same_program(&header.about, &choice->about);
    weigh(choice, entry, &header.about, merit);
    return 0;
}

int ta_choose_by_name(const char *spec, uint32_t ranks,
                      const struct ta_command *command,
                      struct ta_store_entry *entry,
                      struct ta_warnings *warnings, struct ta_error *err)
{
    struct choice choice = {.command = command, .ranks = ranks, .best = entry};

    if (ta_store_each(spec, strchr(spec, '@'), consider_named, &choice, err))
        return -1;
    if (!choice.merit)
        return TA_FAIL(err, TA_ENOTFOUND,
                       "no profile is registered as '%.200s'", spec);
    if (command && choice.mixed && !(choice.merit & MERIT_PROGRAM))
        return TA_FAIL(err, TA_EINPUT,
                       "%s holds several other programs on %u ranks; name one "
                       "of them, such as %s",
                       spec, ranks, entry->label);
    if (choice.fitting > 1)
        ta_warn(warnings,
                "%s holds %u profiles, and this is %s%s%s; `topoaware profile "
                "list` shows the others",
                spec, choice.fitting, entry->label,
                *choice.about.executable ? ", for " : "",
                choice.about.executable);
    return 0;
}

/* Where to put a reason that is worth more than those before it, or NULL. */
static struct ta_error *miss(struct choice *choice, unsigned nearness)
{
    if (nearness <= choice->nearness)
        return NULL;
    choice->nearness = nearness;
    return &choice->miss;
}

static bool is_hidden(const struct ta_store_entry *entry)
{
    struct ta_store_entry first;

    return entry->scope != TA_SCOPE_USER &&
           (ta_store_find(entry->name, &first, NULL) ||
            strncmp(first.path, entry->path,
                    (size_t)(basename(entry->path) - entry->path)) != 0);
}

/* One damaged file must not stop the user's other programs. */
static int consider_found(void *context, const struct ta_store_entry *entry,
                          struct ta_error *err)
{
    struct choice *choice = context;
    struct ta_header header;
    struct ta_error damage;
    const char *program = choice->program;

    (void)err;
    if (!entry->stored || entry->replaced)
        return 0;
    if (ta_stored_read_header(entry->path, &header, &damage)) {
        if (damage.code != TA_ENOTFOUND && miss(choice, 1))
            choice->miss = damage;
        return 0;
    }
    const struct ta_about *about = &header.about;
    unsigned merit = merit_of(choice, entry->scope, &header);

    if (!(merit & MERIT_PROGRAM)) {
        if (!about->identified && !strcmp(about->executable, NO_NAME) &&
            !strcmp(program, NO_NAME))
            ta_error_set(miss(choice, 2), TA_ENOTFOUND,
                         "%s may be another " NO_NAME "'s; name it to use it",
                         entry->name);
    } else if (is_hidden(entry)) {
        return 0;
    } else if (!(merit & MERIT_RANKS)) {
        ta_spec_check_ranks(entry->name, header.ranks, header.of_gpus,
                            choice->ranks, miss(choice, 3));
    } else if (!(merit & MERIT_ARGUMENTS) && !about->by_name) {
        ta_error_set(miss(choice, 4), TA_ENOTFOUND,
                     "%s was recorded with other arguments; to use it anyway, "
                     "give --topoaware-profile=%s",
                     entry->name, entry->name);
    } else if (about->failed) {
        ta_error_set(miss(choice, 5), TA_ENOTFOUND,
                     "%s is from a run that failed; to use it anyway, give "
                     "--topoaware-profile=%s",
                     entry->name, entry->name);
    } else {
        weigh(choice, entry, about, merit);
    }
    return 0;
}

int ta_choose_by_command(const struct ta_command *command, uint32_t ranks,
                         struct ta_store_entry *entry, struct ta_error *err)
{
    const char *program = command->application.executable;
    struct choice choice = {
        .command = command, .program = program, .ranks = ranks, .best = entry};
    struct ta_warnings warnings = {0};

    if (!*program)
        return TA_FAIL(err, TA_ENOTFOUND, "no profile is named");
    if (ta_store_each_for(command, consider_found, &choice, err))
        return -1;
    if (choice.tied)
        return TA_FAIL(err, TA_EINPUT,
                       "several profiles fit %s on %u ranks (%s); name one",
                       program, ranks, choice.names);
    if (choice.merit)
        return 0;
    ta_store_warn(&warnings);
    if (warnings.count)
        ta_error_set(miss(&choice, 1), TA_ENOTFOUND, "%s", warnings.lines[0]);
    if (choice.nearness)
        return TA_FAIL(err, TA_ENOTFOUND, "no profile for %s on %u ranks (%s)",
                       program, ranks, choice.miss.message);
    return TA_FAIL(err, TA_ENOTFOUND, "no profile for %s on %u ranks", program,
                   ranks);
}
