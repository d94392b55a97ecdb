#include "mapd/task.h"

#include "lib/base/alloc.h"

static const struct ta_field task_fields[] = {
    {1, TA_FIELD_STRING, offsetof(struct task, machine)},
    {2, TA_FIELD_HASH, offsetof(struct task, machine_hash)},
    {3, TA_FIELD_STRING, offsetof(struct task, topology)},
    {4, TA_FIELD_STRING, offsetof(struct task, routing)},
    {5, TA_FIELD_STRING, offsetof(struct task, note)},
    {6, TA_FIELD_DOUBLE, offsetof(struct task, deadline_s)},
    {7, TA_FIELD_U32, offsetof(struct task, threads)},
    {8, TA_FIELD_U64, offsetof(struct task, memory_bytes)},
    {9, TA_FIELD_BOOL, offsetof(struct task, sandbox)},
    {10, TA_FIELD_BOOL, offsetof(struct task, profile_has_checksum)},
    {11, TA_FIELD_STRING, offsetof(struct task, profile_name)},
    {12, TA_FIELD_HASH, offsetof(struct task, profile_key)},
    {13, TA_FIELD_HASH, offsetof(struct task, answer_key)},
    {14, TA_FIELD_STRING, offsetof(struct task, scontrol)},
    {15, TA_FIELD_STRING, offsetof(struct task, partitions)},
    {16, TA_FIELD_STRING, offsetof(struct task, assume)},
};
static const struct ta_schema task_schema = {task_fields,
                                             TA_COUNT(task_fields)};

static const struct ta_field survey_fields[] = {
    {1, TA_FIELD_LINE, offsetof(struct survey, failure)},
    {2, TA_FIELD_HASH, offsetof(struct survey, hash)},
    {3, TA_FIELD_U32, offsetof(struct survey, nodes)},
    {4, TA_FIELD_STRING, offsetof(struct survey, partitions)},
    {5, TA_FIELD_LINES, offsetof(struct survey, warnings)},
    {6, TA_FIELD_LINE, offsetof(struct survey, machine)},
    {7, TA_FIELD_STRING, offsetof(struct survey, routing)},
    {8, TA_FIELD_STRING, offsetof(struct survey, assume)},
};
static const struct ta_schema survey_schema = {survey_fields,
                                               TA_COUNT(survey_fields)};

struct ta_machine_options task_machine_options(const struct task *task)
{
    return (struct ta_machine_options){
        .topology = *task->topology ? task->topology : NULL,
        .routing = *task->routing ? task->routing : NULL,
        .assume = *task->assume ? task->assume : NULL};
}

bool task_is_final(const struct ta_answer *answer)
{
    return !answer->cut_short &&
           (!answer->cause || answer->cause == TA_CAUSE_PMI);
}

void task_encode(struct ta_buffer *out, const struct task *task)
{
    ta_fields_encode(out, TA_FRAME_TASK, &task_schema, task);
}

int task_decode(const void *body, size_t size, struct task *task,
                struct ta_error *err)
{
    *task = (struct task){0};
    return ta_fields_decode(body, size, &task_schema, task, &task->storage,
                            err);
}

void survey_encode(struct ta_buffer *out, const struct survey *survey)
{
    ta_fields_encode(out, TA_FRAME_SURVEY, &survey_schema, survey);
}

int survey_decode(const void *body, size_t size, struct survey *survey,
                  struct ta_error *err)
{
    *survey = (struct survey){0};
    return ta_fields_decode(body, size, &survey_schema, survey,
                            &survey->storage, err);
}
