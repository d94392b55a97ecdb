#include "slurm_plugin/internals.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "slurm_plugin/imports.h"

/* The first fields of struct spank_launcher_job_info, in src/common/spank.h. */
struct launcher_info {
    uid_t uid;
    gid_t gid;
    uint32_t job;
    uint32_t step;
    slurm_step_layout_t *layout;
};

/* The first fields of struct spank_handle, in src/common/spank.c. */
#define HANDLE_MAGIC 0x00a5a500
struct handle {
    int magic;
    void *plugin;
    int phase;
    struct launcher_info *info;
};

/* The first fields of job_step_create_response_msg_t, in
 * src/common/slurm_protocol_defs.h. */
struct create_reply {
    uint32_t cpu_bind;
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(25, 11, 0)
    char *ports;
    slurm_step_id_t id;
#else
    struct {
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(23, 2, 0)
        uint32_t job_id;
#endif
        uint32_t step_id;
    } id;
    char *ports;
#endif
    slurm_step_layout_t *layout;
};

/* Slurm exports these without declaring them. Weak, so that the plugin still
 * loads if one goes away. */
int slurm_job_step_create(void *request, struct create_reply **reply)
    __attribute__((weak));
int slurm_get_log_level(void) __attribute__((weak));
char *slurm_xstrdup(const char *text) __attribute__((weak));
int slurm_env_array_overwrite_fmt(char ***list, const char *name,
                                  const char *format, ...)
    __attribute__((weak));

/* In src/srun/signals.c, from 26.05 on. */
extern int srun_destroy_sig __attribute__((weak));
extern int srun_sig_eventfd __attribute__((weak));

#define LOG_LEVEL_INFO 3

/* In src/plugins/mpi/pmi2/pmi.h. */
#define PMI2_MAP "SLURM_PMI2_PROC_MAPPING"

static ta_created_fn *on_created;
static char *pmi2_map;

const char *ta_internals_release(void)
{
    static char text[16];

    snprintf(text, sizeof(text), "%02d.%02d",
             (int)SLURM_VERSION_MAJOR(SLURM_VERSION_NUMBER),
             (int)SLURM_VERSION_MINOR(SLURM_VERSION_NUMBER));
    return text;
}

/* msync() fails on memory that is not there, where reading it would crash. */
static bool is_mapped(void *start, size_t size)
{
    size_t offset = (uintptr_t)start % (uintptr_t)sysconf(_SC_PAGESIZE);

    return start && msync((char *)start - offset, offset + size, MS_ASYNC) == 0;
}

static bool looks_like_layout(slurm_step_layout_t *layout)
{
    uint64_t tasks = 0;

    if (!is_mapped(layout, sizeof(*layout)) || layout->node_cnt == 0 ||
        !is_mapped(layout->node_list, 1) ||
        !is_mapped(layout->tasks, layout->node_cnt * sizeof(uint16_t)) ||
        !is_mapped(layout->tids, layout->node_cnt * sizeof(uint32_t *)))
        return false;
    for (uint32_t node = 0; node < layout->node_cnt; node++) {
        size_t count = layout->tasks[node];

        if (!is_mapped(layout->tids[node], count * sizeof(uint32_t)))
            return false;
        for (size_t i = 0; i < count; i++)
            if (layout->tids[node][i] >= layout->task_cnt)
                return false;
        tasks += count;
    }
    return tasks == layout->task_cnt;
}

static bool item_is(spank_t spank, spank_item_t item, uint32_t expected)
{
    uint32_t value = 0;

    return spank_get_item(spank, item, &value) == ESPANK_SUCCESS &&
           value == expected;
}

slurm_step_layout_t *ta_internals_layout(spank_t spank, struct ta_error *err)
{
    const struct handle *handle = (const struct handle *)spank;
    struct launcher_info *info = handle->info;

    if (handle->magic == HANDLE_MAGIC && is_mapped(info, sizeof(*info)) &&
        item_is(spank, S_JOB_ID, info->job) &&
        item_is(spank, S_JOB_STEPID, info->step) &&
        looks_like_layout(info->layout) &&
        item_is(spank, S_JOB_NNODES, info->layout->node_cnt) &&
        item_is(spank, S_JOB_TOTAL_TASK_COUNT, info->layout->task_cnt))
        return info->layout;
    ta_error_set(err, TA_EUNSUPPORTED,
                 "this srun does not keep its step where the plugin expects");
    return NULL;
}

static int create_step(void *request, struct create_reply **reply)
{
    int status = slurm_job_step_create(request, reply);
    int saved_errno = errno; /* It tells srun whether to try again. */

    if (status == SLURM_SUCCESS && *reply) {
        slurm_step_layout_t *layout = (*reply)->layout;

        on_created(looks_like_layout(layout) ? layout : NULL,
                   (*reply)->id.step_id);
    }
    errno = saved_errno;
    return status;
}

bool ta_internals_watch_steps(ta_created_fn *created)
{
    on_created = created;
    return slurm_job_step_create &&
           ta_imports_redirect("slurm_job_step_create",
                               TA_ANY_FUNCTION(create_step));
}

/* Like Slurm's, it returns 1 for success. */
__attribute__((format(printf, 3, 4))) static int
set_variable(char ***list, const char *name, const char *format, ...)
{
    char *value = NULL;
    va_list arguments;

    if (pmi2_map && strcmp(name, PMI2_MAP) == 0)
        return slurm_env_array_overwrite_fmt(list, name, "%s", pmi2_map);
    va_start(arguments, format);
    int size = vasprintf(&value, format, arguments);

    va_end(arguments);
    if (size < 0)
        return 0;
    int done = slurm_env_array_overwrite_fmt(list, name, "%s", value);

    free(value);
    return done;
}

/* srun has loaded mpi/pmi2 by the time that it names it in SLURM_MPI_TYPE. */
bool ta_internals_watch_pmi2_map(void)
{
    return slurm_env_array_overwrite_fmt &&
           ta_imports_redirect_in("/mpi_pmi2.so",
                                  "slurm_env_array_overwrite_fmt",
                                  TA_ANY_FUNCTION(set_variable));
}

void ta_internals_replace_pmi2_map(char *map)
{
    free(pmi2_map);
    pmi2_map = map;
}

bool ta_internals_quiet(void)
{
    return slurm_get_log_level && slurm_get_log_level() < LOG_LEVEL_INFO;
}

int ta_internals_early_signal(void)
{
    return &srun_destroy_sig
               ? __atomic_load_n(&srun_destroy_sig, __ATOMIC_SEQ_CST)
               : 0;
}

int ta_internals_signal_event(void)
{
    return &srun_sig_eventfd ? srun_sig_eventfd : -1;
}

bool ta_internals_set_long(spank_t spank, const char *name, const char *value)
{
    size_t name_size = strlen(name);
    char **entry = NULL;
    char *text = NULL;

    if (!slurm_xstrdup || spank_setenv(spank, name, "", 1) ||
        spank_get_item(spank, S_JOB_ENV, &entry))
        return false;
    while (*entry && (strncmp(*entry, name, name_size) != 0 ||
                      strcmp(*entry + name_size, "=") != 0))
        entry++;
    if (!*entry || asprintf(&text, "%s=%s", name, value) < 0)
        return false;
    /* Slurm will free the entry, so its own allocator must make it. */
    *entry = slurm_xstrdup(text);
    free(text);
    return true;
}
