#include "slurm_plugin/launch.h"

#include <errno.h>
#include <slurm/slurm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/mpi/protect.h"
#include "slurm_plugin/imports.h"

static bool protecting;

/* A list like environ. It lives as long as srun, and shares Slurm's strings. */
struct variables {
    char **at;
    size_t count;
    size_t capacity;
};

static size_t position_of(const struct variables *list, const char *name)
{
    size_t size = strlen(name);
    size_t i = 0;

    while (i < list->count &&
           (strncmp(list->at[i], name, size) != 0 || list->at[i][size] != '='))
        i++;
    return i;
}

static int append(struct variables *list, char *entry)
{
    if (ta_grow(&list->at, &list->capacity, list->count + 2, sizeof(*list->at),
                NULL))
        return -1;
    list->at[list->count++] = entry;
    list->at[list->count] = NULL;
    return 0;
}

static const char *get_variable(void *context, const char *name)
{
    const struct variables *list = context;
    size_t i = position_of(list, name);

    return i < list->count ? list->at[i] + strlen(name) + 1 : NULL;
}

static int set_variable(void *context, const char *name, const char *value)
{
    struct variables *list = context;
    size_t i = position_of(list, name);
    char *entry = NULL;

    if (asprintf(&entry, "%s=%s", name, value) < 0)
        return -1;
    if (i == list->count)
        return append(list, entry);
    list->at[i] = entry;
    return 0;
}

/* Only a lack of memory fails this, and srun does not outlive that anyway. */
static bool protect(slurm_step_launch_params_t *params)
{
    struct variables list = {0};
    struct ta_environment environment = {get_variable, set_variable, &list};
    bool failed = false;

    if (!protecting)
        return true;
    for (char **entry = params->env ? params->env : environ; *entry; entry++)
        failed = failed || append(&list, *entry);
    if (failed || ta_protect_apply(&environment, NULL)) {
        free(list.at);
        errno = ENOMEM;
        return false;
    }
    params->env = list.at;
    params->envc = list.count;
    return true;
}

static int launch(slurm_step_ctx_t *step,
                  const slurm_step_launch_params_t *params,
                  const slurm_step_launch_callbacks_t *callbacks)
{
    slurm_step_launch_params_t ours = *params;

    return protect(&ours) ? slurm_step_launch(step, &ours, callbacks)
                          : SLURM_ERROR;
}

static int launch_more(slurm_step_ctx_t *step, slurm_step_ctx_t *first,
                       const slurm_step_launch_params_t *params, char *nodes)
{
    slurm_step_launch_params_t ours = *params;

    return protect(&ours) ? slurm_step_launch_add(step, first, &ours, nodes)
                          : SLURM_ERROR;
}

bool ta_launch_watch(void)
{
    /* In 22.05 the calls are made by launch/slurm, a library of srun's. */
    return ta_imports_redirect_all("slurm_step_launch",
                                   TA_ANY_FUNCTION(launch)) &&
           ta_imports_redirect_all("slurm_step_launch_add",
                                   TA_ANY_FUNCTION(launch_more));
}

void ta_launch_protect(void)
{
    protecting = true;
}
