/* The survey: read the machine from its file or from Slurm, and check it. */
#include <fcntl.h>
#include <string.h>

#include "lib/base/buffer.h"
#include "lib/base/file.h"
#include "lib/base/names.h"
#include "lib/base/span.h"
#include "lib/machine/machine.h"
#include "lib/machine/scontrol.h"
#include "mapd/worker/worker.h"

static int read_source(const struct task *task, struct ta_scontrol *source,
                       struct ta_error *err)
{
    if (strcmp(task->machine, MACHINE_FROM_SLURM) != 0) {
        if (ta_file_read(task->machine, TA_MAX_MACHINE_BYTES, &source->text,
                         err))
            return -1;
        if (!source->text.size)
            return TA_FAIL(err, TA_EINPUT, "%s: the file is empty",
                           task->machine);
    } else if (ta_scontrol_read(task->scontrol, task->deadline_s, source,
                                err)) {
        return -1;
    }
    /* The last line for a partition wins, so the site's come after Slurm's. */
    ta_buffer_puts(&source->partitions, task->partitions);
    return ta_buffer_check(&source->partitions, err);
}

static int check(const struct task *task, const struct ta_buffer *text,
                 const char *topology, uint32_t *nodes,
                 struct ta_warnings *warnings, struct ta_error *err)
{
    struct ta_machine_options options = task_machine_options(task);

    options.topology = topology;
    struct ta_machine *machine = ta_machine_parse(
        text->data, text->size, task->machine, &options, warnings, err);

    if (!machine)
        return err->code == TA_EUNSUPPORTED ? 0 : -1;
    *nodes = ta_machine_network(machine)->nodes;
    ta_machine_destroy(machine);
    return 0;
}

/* Mappings open no files, so a file that includes others is handed on as the
 * one machine that they make. */
static int flatten(const struct task *task, struct ta_buffer *text,
                   struct ta_error *err)
{
    struct ta_machine_options options = task_machine_options(task);
    struct ta_machine *machine =
        ta_machine_load(task->machine, &options, NULL, err);

    ta_buffer_truncate(text, 0);
    int status = machine ? ta_machine_write(machine, NULL, text, err) : -1;

    ta_machine_destroy(machine);
    return status;
}

/* Each topology that a job could get must be sound. */
static int check_partitions(const struct task *task,
                            const struct ta_scontrol *source,
                            struct ta_error *err)
{
    struct ta_span rest = ta_span_of(source->partitions.data);
    struct ta_names *checked = ta_names_create(err);
    struct ta_span partition;
    struct ta_span topology;
    int status = checked ? 0 : -1;

    while (!status && ta_span_word(&rest, "\n", &partition) &&
           ta_span_word(&rest, "\n", &topology)) {
        uint32_t count = ta_names_count(checked);
        uint32_t number;
        uint32_t nodes;

        status =
            ta_names_add(checked, topology.at, topology.size, &number, err);
        if (!status && number == count)
            status = check(task, &source->text, ta_names_get(checked, number),
                           &nodes, NULL, err);
    }
    ta_names_destroy(checked);
    return status;
}

static int look(const struct task *task, struct ta_scontrol *source,
                struct survey *survey, struct ta_warnings *warnings,
                struct ta_error *err)
{
    bool from_file = strcmp(task->machine, MACHINE_FROM_SLURM) != 0;
    struct ta_buffer *text = &source->text;

    if (read_source(task, source, err))
        return -1;
    if (source->unsure && !*task->partitions)
        ta_warn(warnings,
                TA_SCONTROL_UNSURE "; 'partitions' in mapd.yaml picks others");
    if (text->size && check(task, text, NULL, &survey->nodes, warnings, err) &&
        (!from_file || flatten(task, text, err) ||
         check(task, text, NULL, &survey->nodes, warnings, err)))
        return -1;
    if (text->size && check_partitions(task, source, err))
        return -1;
    survey->machine = text->size ? task->machine : MACHINE_NONE;
    survey->routing = task->routing;
    survey->assume = task->assume;
    survey->hash = ta_hash_of(text->data, text->size);
    survey->partitions = source->partitions.data;
    if (ta_file_write_all(WORKER_MACHINE, text->data, text->size))
        return TA_FAIL_SYSTEM(err, "cannot hand the machine to mapd");
    return 0;
}

int worker_survey(const struct task *task)
{
    struct ta_scontrol source = {0};
    struct ta_warnings warnings = {0};
    const char *lines[TA_MAX_WARNINGS];
    struct survey survey = {0};
    struct ta_buffer bytes = {0};
    struct ta_error err;

    /* scontrol must not inherit it. */
    fcntl(WORKER_MACHINE, F_SETFD, FD_CLOEXEC);
    if (look(task, &source, &survey, &warnings, &err))
        survey.failure = err.message;
    for (size_t i = 0; i < warnings.count; i++)
        lines[i] = warnings.lines[i];
    survey.warnings = (struct ta_strings){lines, (uint32_t)warnings.count};
    survey_encode(&bytes, &survey);
    int status = worker_send(&bytes);

    ta_buffer_clear(&bytes);
    ta_scontrol_clear(&source);
    return status;
}
