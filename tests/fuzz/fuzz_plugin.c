/* Each line of the input is one word of srun's command line, and one setting
 * in plugstack.conf. The plugin is a module, so its parsers are included. */
#include <stdlib.h>

#include "slurm_plugin/command_line.c" /* NOLINT(bugprone-suspicious-include) */
#include "slurm_plugin/config.c"       /* NOLINT(bugprone-suspicious-include) */
#include "tests/fuzz/fuzz.h"

#define MAX_WORDS 64

static void parse_command_line(int count, char *const *words, int options_end)
{
    struct ta_command_line line = {.argc = count, .argv = words};

    for (unsigned i = 0; i < TA_MAX_GROUPS; i++) {
        struct ta_segment segment = ta_command_line_next(&line, options_end);
        ptrdiff_t first = segment.command.at - (const char *const *)words;

        if (segment.group >= TA_MAX_GROUPS || first < 0 ||
            first + segment.command.count > count)
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    char *rest = text;
    char *words[MAX_WORDS];
    struct ta_config config;
    int count = 0;

    while (rest && count < MAX_WORDS)
        words[count++] = strsep(&rest, "\n");
    parse_command_line(count, words, (int)(size % 8));
    ta_config_read(&config, count, words);
    ta_config_trusts(&config, "22.05");
    if (!(config.time_limit_s > 0 &&
          config.time_limit_s <= TA_MAX_TIME_LIMIT_S))
        abort();
    free(text);
    return 0;
}
