#include "tools/topoaware/doctor/srun.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/clock.h"
#include "lib/base/limits.h"
#include "lib/protocol/self_test.h"

int srun_run(const char *const *argv, double limit_s,
             struct ta_program_result *result, struct ta_error *err)
{
    if (setenv(TA_SELF_TEST_VARIABLE, "1", 1))
        return TA_FAIL_SYSTEM(err, "cannot set %s", TA_SELF_TEST_VARIABLE);
    return ta_program_run(argv, NULL, ta_clock_now_s() + limit_s,
                          TA_MAX_MACHINE_BYTES, result, err);
}

static void read_setting(const char *text, const char *name, char *value,
                         size_t size)
{
    char key[64];

    snprintf(key, sizeof(key), TA_SELF_TEST_MARK "%s=", name);

    const char *found = strstr(text, key);

    found = found ? found + strlen(key) : "";
    snprintf(value, size, "%.*s", (int)strcspn(found, "\n"), found);
}

struct plugin_settings srun_settings(const struct ta_program_result *result)
{
    struct plugin_settings settings;

#define READ(name)                                                             \
    read_setting(result->errors.data, #name, settings.name,                    \
                 sizeof(settings.name))
    READ(version);
    READ(release);
    READ(trusted);
    READ(hook);
    READ(socket);
    READ(daemon_user);
    READ(fault);
#undef READ
    return settings;
}

struct ta_span srun_line(const struct ta_program_result *result,
                         const char *part)
{
    struct ta_lines lines = {
        .rest = {result->errors.data, result->errors.size}};
    struct ta_span line;

    while (ta_lines_next(&lines, &line))
        if (line.size && !ta_span_starts(line, TA_SELF_TEST_MARK) &&
            memmem(line.at, line.size, part, strlen(part)))
            return line;
    return ta_span_of("");
}
