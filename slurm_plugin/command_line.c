#include "slurm_plugin/command_line.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The last value of a long option before argv[end]. It may be shortened to
 * `shortest` letters. */
static const char *value_of(const struct ta_command_line *line, int end,
                            const char *name, size_t shortest)
{
    const char *value = NULL;

    for (int i = line->start + 1; i < end; i++) {
        const char *word = line->argv[i];

        if (strncmp(word, "--", 2) != 0)
            continue;
        word += 2;

        size_t size = strcspn(word, "=");

        if (size < shortest || strncmp(word, name, size) != 0)
            continue;
        if (word[size])
            value = word + size + 1;
        else if (i + 1 < end)
            value = line->argv[++i];
    }
    return value;
}

static bool has_word(const struct ta_command_line *line, int end,
                     const char *start)
{
    for (int i = line->start + 1; i < end; i++)
        if (strncmp(line->argv[i], start, strlen(start)) == 0)
            return true;
    return false;
}

/* The lowest group from `least` on in a list such as 0,2-4, or TA_MAX_GROUPS.
 */
static unsigned lowest_group(const char *list, unsigned least)
{
    unsigned long lowest = TA_MAX_GROUPS;

    while (*list) {
        char *end = NULL;

        if (!isdigit((unsigned char)*list)) {
            list++;
            continue;
        }

        unsigned long first = strtoul(list, &end, 10);
        unsigned long last = *end == '-' ? strtoul(end + 1, &end, 10) : first;

        if (first < least)
            first = least;
        if (first <= last && first < lowest)
            lowest = first;
        list = end;
    }
    return lowest;
}

struct ta_segment ta_command_line_next(struct ta_command_line *line,
                                       int options_end)
{
    struct ta_segment segment = {.group = line->segment};
    int command = line->start + options_end;

    if (options_end < 1 || command > line->argc)
        command = line->argc;

    int end = command;
    const char *groups = value_of(line, command, "het-group", strlen("het"));

    if (!groups)
        groups = value_of(line, command, "pack-group", strlen("pac"));
    if (groups)
        segment.group = lowest_group(groups, line->next_group);
    if (segment.group >= TA_MAX_GROUPS)
        segment.group = TA_MAX_GROUPS - 1;
    while (end < line->argc && strcmp(line->argv[end], ":") != 0)
        end++;
    segment.command.at = (const char *const *)line->argv + command;
    segment.command.count = end - command;
    segment.job = value_of(line, command, "jobid", strlen("jobi"));
    segment.folder = value_of(line, command, "chdir", strlen("ch"));
    for (int i = line->start + 1; i < command; i++)
        if (strncmp(line->argv[i], "-D", 2) == 0)
            segment.folder =
                line->argv[i][2] ? line->argv[i] + 2 : line->argv[i + 1];
    segment.cpu_bind = value_of(line, command, "cpu-bind", strlen("cpu-b"));
    if (!segment.cpu_bind)
        segment.cpu_bind = value_of(line, command, "cpu_bind", strlen("cpu_"));
    segment.mem_bind = value_of(line, command, "mem-bind", strlen("mem-b"));
    segment.has_distribution =
        has_word(line, command, "-m") ||
        value_of(line, command, "distribution", strlen("dist"));
    segment.is_async = has_word(line, command, "--as");

    line->next_group = segment.group + 1;
    if (!groups || lowest_group(groups, line->next_group) == TA_MAX_GROUPS) {
        line->start = end;
        line->segment++;
        line->next_group = 0;
    }
    return segment;
}
