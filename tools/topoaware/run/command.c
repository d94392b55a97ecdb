#include "tools/topoaware/run/command.h"

#include <stdio.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/span.h"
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
        if (row && !row->values && attached[strspn(attached, "0123456789v")])
            row = NULL;
    }
    if (!row)
        return TA_FAIL(err, TA_EUNSUPPORTED,
                       "topoaware does not know its option %.60s", words[0]);
    option->role = row->role;
    option->words = words;
    option->size = 1 + row->values - (attached && row->values);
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

static void add_all(struct launch *launch, const char *const *words,
                    size_t count)
{
    for (size_t i = 0; i < count && words[i]; i++)
        launch_insert(launch, NULL, words[i]);
}

/* An option that sets LD_PRELOAD would put the recorder out, so that goes first
 * in its list. It is LD_PRELOAD=LIST within the last word, or two words. */
static void add_option(struct launch *launch, const struct given_option *option)
{
    static const char key[] = "LD_PRELOAD=";
    const char *last = option->words[option->size - 1];
    const char *list = strstr(last, key);

    if (list)
        list += strlen(key);
    else if (option->size == 3 && strcmp(option->value, "LD_PRELOAD") == 0)
        list = last;
    if (!list || !launch_get(launch, TA_ENV_RECORD_FOLDER)) {
        add_all(launch, option->words, option->size);
        return;
    }
    add_all(launch, option->words, option->size - 1);
    launch_add(launch, "%.*s" TA_PRELOAD_PATH ":%s", (int)(list - last), last,
               list);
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
