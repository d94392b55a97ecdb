#include "tools/topoaware/doctor/findings.h"

#include <stdarg.h>
#include <stdio.h>

#include "tools/common/cli.h"

struct findings findings_start(bool as_json)
{
    struct findings findings = {.as_json = as_json};

    if (as_json) {
        ta_json_open_object(&findings.json, NULL);
        ta_json_open_array(&findings.json, "checks");
    }
    return findings;
}

void findings_add(struct findings *findings, const char *name,
                  enum finding_result result, const char *remedy,
                  const char *format, ...)
{
    static const char *const labels[] = {"ok", "warn", "FAIL"};
    static const char *const keys[] = {"ok", "warning", "failure"};
    struct ta_error line; /* one line of plain text, whatever Slurm printed */
    char text[sizeof(line.message)];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    ta_error_set(&line, TA_OK, "%s", text);
    findings->failed |= result == FINDING_FAILURE;

    if (!findings->as_json) {
        printf("%-5s %s: %s\n", labels[result], name, line.message);
        if (remedy)
            printf("      %s\n", remedy);
        fflush(stdout);
        return;
    }
    ta_json_open_object(&findings->json, NULL);
    ta_json_put_string(&findings->json, "name", name);
    ta_json_put_string(&findings->json, "result", keys[result]);
    ta_json_put_string(&findings->json, "detail", line.message);
    ta_json_put_string(&findings->json, "remedy", remedy);
    ta_json_close(&findings->json);
}

int findings_finish(struct findings *findings)
{
    if (findings->as_json) {
        ta_json_close(&findings->json);
        ta_json_put_bool(&findings->json, "ok", !findings->failed);
        if (cli_output_json(&findings->json) != CLI_OK)
            return CLI_FAILED;
    }
    return findings->failed ? CLI_FAILED : CLI_OK;
}
