/* srun's side of bind.h. */
#include <stdlib.h>
#include <string.h>

#include "slurm_plugin/bind.h"
#include "slurm_plugin/env.h"

/* Every node gets the whole plan, in the environment of the launch. */
#define MAX_PLAN_BYTES 524288

static int argument_count;
static char **arguments;
static bool bound_by_variable;

/* srun later sets SLURM_CPU_BIND itself, also for --hint and site defaults,
 * which are not the user's choice of cores. */
__attribute__((constructor)) static void note_start(int argc, char **argv)
{
    const char *binding = getenv("SLURM_CPU_BIND");

    argument_count = argc;
    arguments = argv;
    bound_by_variable = binding && *binding;
}

static bool variable_has(const char *name, const char *part)
{
    const char *value = getenv(name);

    return value && strstr(value, part);
}

static bool user_binds(const struct ta_request *request)
{
    static const char *const by_hand[] = {"none", "rank", "map_", "mask_"};
    const char *memory = getenv("SLURM_MEM_BIND_TYPE");

    /* srun takes any unique start of an option's name. */
    for (int i = 1; i < argument_count - (int)request->argv.count; i++)
        if (!strncmp(arguments[i], "--cpu-b", 7) ||
            !strncmp(arguments[i], "--cpu_", 6))
            return true;
    for (size_t i = 0; i < sizeof(by_hand) / sizeof(*by_hand); i++)
        if (variable_has("SLURM_CPU_BIND_TYPE", by_hand[i]))
            return true;
    return bound_by_variable ||
           (memory && *memory && strcmp(memory, "none") != 0);
}

void ta_bind_send(const struct ta_request *request,
                  const struct ta_answer *answer,
                  const struct ta_sequence *sequence, const char *distribution)
{
    struct ta_buffer plan = {0};

    /* After a colon, the user says how to deal ranks to sockets or cores. */
    if (!answer->by_locality.count || answer->advisory ||
        strcmp(answer->algorithm, "auto") != 0 || strchr(distribution, ':') ||
        user_binds(request))
        return;
    if (!ta_sequence_write_plan(sequence, answer->by_locality.at,
                                answer->loads.count ? answer->loads.at : NULL,
                                answer->by_locality.count, &plan, NULL) &&
        plan.size <= MAX_PLAN_BYTES)
        ta_env_send(TA_BIND_VARIABLE, plan.data);
    ta_buffer_clear(&plan);
}
