#include "lib/machine/scontrol.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/buffer.h"
#include "lib/base/program.h"
#include "lib/base/span.h"

/* SLURM_TOPO_LEN cuts long lines, and SCONTROL_* change the format. */
static char **clean_environment(struct ta_error *err)
{
    size_t count = 0;

    while (environ[count])
        count++;
    char **kept = ta_alloc(count + 1, sizeof(*kept), err);

    for (size_t i = 0, n = 0; kept && i < count; i++) {
        struct ta_span entry = ta_span_of(environ[i]);

        if (!ta_span_starts(entry, "SLURM_TOPO_LEN=") &&
            !ta_span_starts(entry, "SLURM_JSON=") &&
            !ta_span_starts(entry, "SLURM_YAML=") &&
            !ta_span_starts(entry, "SCONTROL_"))
            kept[n++] = environ[i];
    }
    return kept;
}

/* scontrol exits with 0 after some failures, such as an absent controller.
 * Having no topology it also calls an error. */
static int judge(int exit_status, const struct ta_buffer *text,
                 const char *errors, struct ta_error *err)
{
    if (strstr(errors, "No topology information"))
        return 0;
    if (exit_status == 0 && (text->size || !strstr(errors, "error")))
        return 0;
    return TA_FAIL(err, TA_ESYSTEM, "%.*s",
                   *errors ? (int)strcspn(errors, "\n") : -1,
                   *errors ? errors : "it failed without a word");
}

static int show(const char *program, const char *what, double deadline_s,
                struct ta_buffer *text, struct ta_error *err)
{
    const char *argv[] = {program, "--all", "show", what, NULL};
    char **environment = clean_environment(err);
    struct ta_program_result result = {0};
    int status = environment
                     ? ta_program_run(argv, environment, deadline_s,
                                      TA_MAX_MACHINE_BYTES, &result, err)
                     : -1;

    if (!status)
        status = judge(result.status, &result.output, result.errors.data, err);
    if (status)
        ta_error_prefix(err, "scontrol show %s", what);
    ta_buffer_clear(text);
    *text = result.output;
    ta_buffer_clear(&result.errors);
    free(environment);
    return status;
}

static void list_partitions(const char *text, struct ta_buffer *lines)
{
    struct ta_span rest = ta_span_of(text);
    struct ta_span word;
    struct ta_span partition = {"", 0};
    size_t name_key = strlen("PartitionName=");
    size_t topology_key = strlen("Topology=");

    while (ta_span_word(&rest, "\n", &word)) {
        if (ta_span_starts(word, "PartitionName="))
            partition =
                (struct ta_span){word.at + name_key, word.size - name_key};
        else if (ta_span_starts(word, "Topology=") &&
                 !ta_span_is(word, "Topology=(null)"))
            ta_buffer_printf(lines, "%.*s %.*s\n", (int)partition.size,
                             partition.at, (int)(word.size - topology_key),
                             word.at + topology_key);
    }
}

static unsigned count_topologies(struct ta_span text)
{
    struct ta_span word;
    unsigned count = 0;

    while (ta_span_word(&text, "{,", &word))
        count += ta_span_is(word, "topology:");
    return count;
}

/* Under PrivateData=partitions, slurmctld denies this to all but operators.
 * It shows the topologies to everyone. */
static int read_partitions(const char *program, double deadline_s,
                           struct ta_scontrol *result, struct ta_error *err)
{
    struct ta_buffer text = {0};
    struct ta_error cause;
    int status = show(program, "partitions", deadline_s, &text, &cause);

    if (!status) {
        list_partitions(text.data, &result->partitions);
    } else if (strstr(cause.message, "Access/permission denied")) {
        result->unsure = count_topologies(ta_span_of(result->text.data)) > 1;
        status = 0;
    } else {
        ta_error_set(err, cause.code, "%s", cause.message);
    }
    ta_buffer_clear(&text);
    return status;
}

int ta_scontrol_read(const char *program, double deadline_s,
                     struct ta_scontrol *result, struct ta_error *err)
{
    int status;

    if (!program)
        program = "scontrol";
    /* Releases before 25.05 have no topoconf. */
    if (show(program, "topoconf", deadline_s, &result->text, NULL) == 0 &&
        strstr(result->text.data, "nodes:")) {
        status = read_partitions(program, deadline_s, result, err);
    } else {
        status = show(program, "topology", deadline_s, &result->text, err);
        if (!status &&
            strspn(result->text.data, " \t\r\n") == result->text.size)
            ta_buffer_truncate(&result->text, 0);
    }
    return status ? -1 : ta_buffer_check(&result->partitions, err);
}

void ta_scontrol_clear(struct ta_scontrol *result)
{
    ta_buffer_clear(&result->text);
    ta_buffer_clear(&result->partitions);
}

void ta_scontrol_topology_of(const char *partitions, const char *partition,
                             char topology[TA_MAX_NAME_BYTES + 1])
{
    struct ta_lines lines = {.rest = ta_span_of(partitions)};
    size_t size = partition ? strlen(partition) : 0;
    struct ta_span line;

    *topology = '\0';
    while (size && ta_lines_next(&lines, &line))
        if (line.size > size && line.at[size] == ' ' &&
            memcmp(line.at, partition, size) == 0)
            snprintf(topology, TA_MAX_NAME_BYTES + 1, "%.*s",
                     (int)(line.size - size - 1), line.at + size + 1);
}
