#include "tools/topoaware/run/command.h"

#include <stdio.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/span.h"
#include "lib/mpi/linkage.h"
#include "lib/record/settings.h"

bool command_among(const char *word, const char *names)
{
    struct ta_span rest = ta_span_of(names);
    struct ta_span name;

    while (ta_span_word(&rest, "", &name))
        if (name.size == strlen(word) && !memcmp(name.at, word, name.size))
            return true;
    return false;
}

static const struct option_row *row_of(const struct option_row *table,
                                       const char *name)
{
    while (table->names && !command_among(name, table->names))
        table++;
    return table->names ? table : NULL;
}

/* -name, --name, either with =VALUE, or -xVALUE. */
static int read_option(const char *const *words, const struct option_row *table,
                       struct given_option *option, struct ta_error *err)
{
    const char *text = words[0] + 1 + (words[0][1] == '-');
    size_t size = strcspn(text, "=");
    const char *attached = text[size] ? text + size + 1 : NULL;

    snprintf(option->name, sizeof(option->name), "%.*s", (int)size, text);
    const struct option_row *row = row_of(table, option->name);

    if (!row && size > 1 && words[0][1] != '-') {
        option->name[1] = '\0';
        attached = text + 1;
        row = row_of(table, option->name);
        /* It may be a long option with one dash, as -novm is. */
        if (row && (!row->values || row->role == OPTION_COUNT) &&
            attached[strspn(attached, "0123456789v")])
            row = NULL;
    }
    if (!row)
        return TA_FAIL(err, TA_EUNSUPPORTED,
                       "topoaware does not know its option %.60s", words[0]);
    option->role = row->role;
    option->words = words;
    option->size = 1 + row->values - (attached && row->values);
    /* Hydra takes -genv NAME=VALUE for -genv NAME VALUE. */
    if (row->values == 2 && !attached && words[1] && strchr(words[1], '='))
        option->size = 2;
    for (unsigned i = 1; i < option->size; i++)
        if (!words[i])
            return TA_FAIL(err, TA_EINPUT, "%.60s lacks a value", words[0]);
    option->value = attached ? attached : row->values ? words[1] : "";
    return 0;
}

/* *next becomes the colon or the NULL after the part. */
static int read_part(struct command *command, const char *const **next,
                     const struct option_row *table, struct ta_error *err)
{
    struct command_part *part = &command->parts[command->part_count];
    const char *const *word = *next;

    while (*word && **word == '-' && strcmp(*word, "--") != 0) {
        struct given_option *option = &command->options[command->option_count];

        if (read_option(word, table, option, err))
            return -1;
        if (option->role == OPTION_PLACES)
            return TA_FAIL(err, TA_EINPUT, "%.*s places the ranks already",
                           (int)strcspn(*word, "="), *word);
        option->part = command->part_count;
        command->option_count++;
        word += option->size;
    }
    part->after_dashes = *word && strcmp(*word, "--") == 0;
    word += part->after_dashes;
    for (part->program.at = word; *word && strcmp(*word, ":") != 0; word++)
        part->program.count++;
    command->part_count++;
    *next = word;
    return part->program.count
               ? 0
               : TA_FAIL(err, TA_EINPUT, "the command names no program");
}

int command_parse(struct command *command, char *const *argv,
                  const struct option_row *table, struct ta_error *err)
{
    const char *const *word = (const char *const *)argv;
    size_t count = 0;

    while (argv[count])
        count++;
    *command = (struct command){
        .argv = argv,
        .options = ta_alloc(count, sizeof(*command->options), err),
        .parts = ta_alloc(count, sizeof(*command->parts), err)};
    if (!command->options || !command->parts)
        return -1;
    while (*word++)
        if (read_part(command, &word, table, err))
            return -1;
    return 0;
}

void command_clear(struct command *command)
{
    free(command->options);
    free(command->parts);
    *command = (struct command){0};
}

const char *command_value(const struct command *command, const char *names,
                          const char *variables)
{
    struct ta_span rest = ta_span_of(variables);
    struct ta_span word;
    char name[128];

    for (unsigned i = command->option_count; i--;)
        if (command_among(command->options[i].name, names))
            return command->options[i].value;
    while (ta_span_word(&rest, "", &word)) {
        snprintf(name, sizeof(name), "%.*s", (int)word.size, word.at);
        const char *value = getenv(name);

        if (value && *value)
            return value;
    }
    return NULL;
}

bool command_spawns(const struct command *command)
{
    char path[PATH_MAX];

    for (unsigned p = 0; p < command->part_count; p++) {
        struct ta_strings words = command->parts[p].program;

        for (uint32_t i = 0; i < words.count; i++)
            if (!ta_linkage_find_program(words.at[i], path, NULL) &&
                ta_linkage_spawns(path))
                return true;
    }
    return false;
}

static void add_all(struct launch *launch, const char *const *words,
                    size_t count)
{
    for (size_t i = 0; i < count && words[i]; i++)
        launch_insert(launch, NULL, words[i]);
}

/* In text that has NAME=LIST, put the item first in that list. */
static void prepend(struct ta_buffer *text, const char *name, const char *item)
{
    struct ta_buffer joined = {0};
    const char *at = text->size ? text->data : "";
    size_t size = strlen(name);

    while ((at = strstr(at, name)) &&
           (at[size] != '=' || (at > text->data && !strchr(",=x", at[-1]))))
        at += size;
    if (!at)
        return;
    at += size + 1;
    ta_buffer_printf(&joined, "%.*s%s:%s", (int)(at - text->data), text->data,
                     item, at);
    ta_buffer_clear(text);
    *text = joined;
}

/* An option that sets one of the recorder's lists would put its entry out. The
 * list is in its last word, after NAME= or with the name as the word before. */
static void add_option(struct launch *launch, const struct given_option *option)
{
    static const char *const lists[][2] = {{"LD_PRELOAD", TA_PRELOAD_PATH},
                                           {"ASAN_OPTIONS", TA_ASAN_OPTION}};
    size_t count =
        launch_get(launch, TA_ENV_RECORD_FOLDER) ? TA_COUNT(lists) : 0;
    struct ta_buffer last = {0};

    for (size_t i = 0; i < count; i++)
        if (option->size == 3 && strcmp(option->value, lists[i][0]) == 0)
            ta_buffer_printf(&last, "%s:", lists[i][1]);
    ta_buffer_puts(&last, option->words[option->size - 1]);
    for (size_t i = 0; i < count; i++)
        prepend(&last, lists[i][0], lists[i][1]);
    add_all(launch, option->words, option->size - 1);
    if (!ta_buffer_check(&last, &launch->failure))
        launch_insert(launch, NULL, last.data);
    ta_buffer_clear(&last);
}

void command_write(const struct command *command, const uint32_t *counts,
                   const char *const *stand_in, struct launch *launch)
{
    unsigned next = 0;

    for (unsigned p = 0; p < command->part_count; p++) {
        const struct command_part *part = &command->parts[p];

        if (p)
            launch_add(launch, ":");
        for (; next < command->option_count && command->options[next].part == p;
             next++) {
            const struct given_option *option = &command->options[next];
            enum option_role role = option->role;

            if (!(counts && (role == OPTION_COUNT || role == OPTION_LAYOUT)) &&
                !(stand_in && role == OPTION_EFFECT))
                add_option(launch, option);
        }
        if (counts) {
            launch_add(launch, "-n");
            launch_add(launch, "%u", counts[p]);
        }
        if (part->after_dashes)
            launch_add(launch, "--");
        if (stand_in) {
            add_all(launch, stand_in, SIZE_MAX);
            launch_add(launch, "%u", p);
        } else {
            add_all(launch, part->program.at, part->program.count);
        }
    }
}
