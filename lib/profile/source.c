#include "lib/profile/source.h"

#include <stdio.h>
#include <string.h>

#include "lib/profile/spec.h"

void ta_source_clear(struct ta_source *source)
{
    ta_buffer_clear(&source->bytes);
    ta_stored_close(source->stored);
    *source = (struct ta_source){0};
}

/* The source takes stored over. */
static void adopt(struct ta_source *source, const char *name,
                  struct ta_stored *stored, const struct ta_about *command)
{
    const struct ta_header *header = ta_stored_header(stored);

    ta_source_clear(source);
    snprintf(source->name, sizeof(source->name), "%s", name);
    source->stored = stored;
    source->hash = header->hash;
    source->about = header->about;
    source->arguments_differ =
        command->has_arguments && header->about.has_arguments &&
        strcmp(command->arguments, header->about.arguments) != 0;
}

struct search {
    struct ta_source *source; /* the best so far */
    const struct ta_about *command;
    char *const *argv;
    uint32_t ranks;
    unsigned merit;
    unsigned rivals; /* the profiles with that merit */
    char names[256];
    struct ta_error near_miss;
};

/* The user's own come first, then equal arguments, then an exact rank count
 * before a pattern that fits many. */
static unsigned merit_of(const struct search *search, enum ta_scope scope,
                         const struct ta_header *header)
{
    bool same = header->about.has_arguments &&
                !strcmp(header->about.arguments, search->command->arguments);

    return 1 + 4 * (scope == TA_SCOPE_USER) + 2 * same + (header->ranks != 0);
}

static void weigh(struct search *search, const struct ta_store_entry *entry,
                  struct ta_stored *stored)
{
    unsigned merit = merit_of(search, entry->scope, ta_stored_header(stored));
    size_t used = merit > search->merit ? 0 : strlen(search->names);

    if (merit >= search->merit) {
        snprintf(search->names + used, sizeof(search->names) - used, "%s%s",
                 used ? ", " : "", entry->name);
        search->rivals = used ? search->rivals + 1 : 1;
    }
    if (merit > search->merit) {
        search->merit = merit;
        adopt(search->source, entry->name, stored, search->command);
    } else {
        ta_stored_close(stored);
    }
}

/* As in "numactl -l ./app". But the word may be anything else, so the profile
 * is only mentioned. */
static void note_if_wrapped(struct search *search, const char *name,
                            const struct ta_header *header)
{
    const char *executable = header->about.executable;

    if (search->near_miss.code || !*executable ||
        ta_spec_check_ranks(name, header->ranks, search->ranks, NULL))
        return;
    for (char *const *word = search->argv + 1; *word; word++)
        if (!strcmp(basename(*word), executable))
            ta_error_set(&search->near_miss, TA_ENOTFOUND,
                         "if it runs %s, name the profile %s", executable,
                         name);
}

/* One damaged file must not stop the user's other programs. */
static int consider(void *context, const struct ta_store_entry *entry,
                    struct ta_error *err)
{
    struct search *search = context;
    struct ta_error *miss = &search->near_miss;
    struct ta_stored *stored =
        entry->stored ? ta_stored_open(entry->path, miss->code ? NULL : miss)
                      : NULL;

    (void)err;
    if (!stored)
        return 0;
    const struct ta_header *header = ta_stored_header(stored);

    if (!strcmp(header->about.executable, search->command->executable) &&
        !ta_spec_check_ranks(entry->name, header->ranks, search->ranks, miss)) {
        weigh(search, entry, stored);
        return 0;
    }
    note_if_wrapped(search, entry->name, header);
    ta_stored_close(stored);
    return 0;
}

static int find_by_command(struct ta_source *source, uint32_t ranks,
                           const struct ta_about *command, char *const *argv,
                           struct ta_error *err)
{
    struct search search = {
        .source = source, .command = command, .argv = argv, .ranks = ranks};

    if (!*command->executable)
        return TA_FAIL(err, TA_ENOTFOUND, "no profile is named");
    if (ta_store_each(consider, &search, err))
        return -1;
    if (search.rivals == 1)
        return 0;
    if (search.rivals)
        return TA_FAIL(err, TA_EINPUT,
                       "several profiles fit %s on %u ranks (%s); name one",
                       command->executable, ranks, search.names);
    if (search.near_miss.code)
        return TA_FAIL(err, TA_ENOTFOUND, "no profile for %s on %u ranks (%s)",
                       command->executable, ranks, search.near_miss.message);
    return TA_FAIL(err, TA_ENOTFOUND, "no profile for %s on %u ranks",
                   command->executable, ranks);
}

static int find_by_spec(struct ta_source *source, const char *spec,
                        uint32_t ranks, const struct ta_about *command,
                        struct ta_error *err)
{
    struct ta_store_entry entry;

    if (ta_spec_registered(spec, &entry) && entry.stored) {
        struct ta_stored *stored = ta_stored_open(entry.path, err);

        if (!stored)
            return -1;
        adopt(source, spec, stored, command);
        return ta_spec_check_ranks(spec, ta_stored_header(stored)->ranks, ranks,
                                   err);
    }
    const char *slash = strrchr(spec, '/');

    snprintf(source->name, sizeof(source->name), "%s",
             slash && slash[1] ? slash + 1 : spec);
    if (ta_spec_read(spec, &source->bytes, err))
        return -1;
    source->hash = ta_hash_of(source->bytes.data, source->bytes.size);
    return 0;
}

int ta_source_find(struct ta_source *source, const char *spec, uint32_t ranks,
                   char *const *argv, struct ta_error *err)
{
    struct ta_about command = {0};

    *source = (struct ta_source){0};
    ta_about_set_command(&command, argv);
    int status = spec && *spec
                     ? find_by_spec(source, spec, ranks, &command, err)
                     : find_by_command(source, ranks, &command, argv, err);

    if (status)
        ta_source_clear(source);
    return status;
}

int ta_source_read(struct ta_source *source, struct ta_error *err)
{
    if (!source->stored)
        return 0;
    if (ta_stored_read_body(source->stored, &source->bytes, err)) {
        ta_buffer_clear(&source->bytes);
        return -1;
    }
    ta_stored_close(source->stored);
    source->stored = NULL;
    return 0;
}
