#include "tools/topoaware/run/job.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/launch/move.h"
#include "tools/topoaware/run/launch.h"

#define FIRST_STEP 1000000
#define STEPS_A_HOST 100000
#define HOSTS 40000

int job_find(struct job *job, struct ta_error *err)
{
    const char *id = getenv("SLURM_JOB_ID");
    const char *nodes = getenv("SLURM_JOB_NODELIST");
    uint64_t number;

    if (!id || !nodes || !ta_span_u64(ta_span_of(id), &number))
        return TA_FAIL(err, TA_ENOTFOUND, "this is not inside a Slurm job");
    job->id = (uint32_t)number;
    if (getenv("SLURM_HET_SIZE"))
        return TA_FAIL(err, TA_EUNSUPPORTED,
                       "only the plugin can order a heterogeneous job");
    job->nodes = ta_hostlist_parse(ta_span_of(nodes), err);
    if (job->nodes && !ta_hostlist_index(job->nodes, err))
        return 0;
    ta_error_prefix(err, "SLURM_JOB_NODELIST");
    job_clear(job);
    return -1;
}

void job_clear(struct job *job)
{
    ta_hostlist_destroy(job->nodes);
    *job = (struct job){0};
}

int job_scontrol(const char *what, const char *name, double deadline_s,
                 struct ta_buffer *out, struct ta_error *err)
{
    const char *words[] = {"scontrol", "--details", "show", what, name, NULL};
    struct ta_program_result result = {0};
    struct launch launch;

    launch_init(&launch);
    launch_set(&launch, "SLURM_TIME_FORMAT", "%s");
    for (const char **word = words; *word; word++)
        launch_insert(&launch, NULL, *word);

    int status =
        launch_capture(&launch, deadline_s, TA_MAX_MACHINE_BYTES, &result, err);

    if (!status && result.status)
        status =
            TA_FAIL(err, TA_ESYSTEM, "%.*s",
                    (int)strcspn(result.errors.data, "\n"), result.errors.data);
    if (status)
        ta_error_prefix(err, "scontrol show %s", what);
    *out = result.output;
    ta_buffer_clear(&result.errors);
    launch_clear(&launch);
    return status;
}

/* The number in a word such as StartTime=1700000000, if it has this key. */
static void take_number(struct ta_span word, const char *key, uint64_t *number)
{
    size_t size = strlen(key);

    if (!*number && ta_span_starts(word, key))
        ta_span_u64((struct ta_span){word.at + size, word.size - size}, number);
}

static bool lists_gpus(struct ta_span word)
{
    char text[1024];

    snprintf(text, sizeof(text), "%.*s", (int)word.size, word.at);
    return (ta_span_starts(word, "TRES") || ta_span_starts(word, "AllocTRES") ||
            ta_span_starts(word, "JOB_GRES=")) &&
           ta_move_names_gpus(text);
}

int job_describe(struct job *job, double deadline_s, struct ta_request *request,
                 struct ta_error *err)
{
    struct ta_buffer text = {0};
    uint64_t array = 0;
    uint64_t task = 0;
    struct ta_span word;
    bool ours = false;
    char id[16];

    snprintf(id, sizeof(id), "%u", job->id);
    int status = job_scontrol("job", id, deadline_s, &text, err);
    struct ta_span rest = {text.data, text.size};

    /* The id of one task of an array also names all the others. */
    while (!status && ta_span_word(&rest, "\n", &word)) {
        uint64_t listed = 0;

        take_number(word, "JobId=", &listed);
        ours = listed ? listed == job->id : ours;
        if (!ours)
            continue;
        take_number(word, "StartTime=", &request->job_start_s);
        take_number(word, "EndTime=", &request->job_end_s);
        take_number(word, "ArrayJobId=", &array);
        take_number(word, "ArrayTaskId=", &task);
        job->has_gpus |= lists_gpus(word);
    }
    ta_buffer_clear(&text);
    snprintf(job->array_task, sizeof(job->array_task), "%u", (uint32_t)task);
    request->array_job = (uint32_t)array;
    request->array_task = array ? job->array_task : NULL;
    if (!status && !request->job_start_s)
        return TA_FAIL(err, TA_ESYSTEM,
                       "Slurm's controller did not describe the job");
    return status;
}

/* The user's launches from this host so far: a byte of a file for each. */
static uint32_t count_launch(void)
{
    struct stat status;
    char path[64];

    snprintf(path, sizeof(path), "/tmp/topoaware-runs-%u", geteuid());
    int fd = open(path,
                  O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK |
                      O_CLOEXEC,
                  0600);
    bool counted = fd >= 0 && !fstat(fd, &status) &&
                   status.st_uid == geteuid() && status.st_nlink == 1 &&
                   write(fd, ".", 1) == 1;
    off_t count = counted ? lseek(fd, 0, SEEK_CUR) - 1 : getpid();

    if (fd >= 0)
        close(fd);
    return (uint32_t)count;
}

uint32_t job_next_step(const struct job *job)
{
    const char *name = getenv("SLURMD_NODENAME");
    uint32_t node = name && job->nodes
                        ? ta_hostlist_find(job->nodes, ta_span_of(name))
                        : TA_NO_HOST;
    /* A shell from salloc may be on none of the job's nodes. */
    uint32_t host = node == TA_NO_HOST ? 0 : 1 + node % HOSTS;

    return FIRST_STEP + host * STEPS_A_HOST + count_launch() % STEPS_A_HOST;
}

/* slurm_plugin/marker.h describes the variables of the job. */
const char *job_option(const char *variable)
{
    const char *stamp = getenv("SLURM_TOPOAWARE_JOB");
    const char *id = getenv("SLURM_JOB_ID");
    const char *value = getenv(variable);
    char name[64];

    if (value && *value)
        return value;
    snprintf(name, sizeof(name), "SLURM_%s", variable);
    return stamp && id && strcmp(stamp, id) == 0 ? getenv(name) : NULL;
}
