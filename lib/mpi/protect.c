#include "lib/mpi/protect.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/application/container.h"
#include "lib/base/alloc.h"
#include "lib/base/span.h"

/* Open MPI reads each parameter under two names, and prefers the long one. */
#define SHORT_PREFIX "OMPI_MCA_"
#define LONG_PREFIX "OMPI_MCA_ompi_"
#define NAME_BYTES 96

/* han's numbers for the components that can stand in for it. */
#define BASIC "1"
#define TUNED "3"

/* Which component serves each call that han gets wrong. */
static const char *const choices[] = {
    "coll_han_gather_dynamic_global_communicator_module",
    "coll_han_scatter_dynamic_global_communicator_module",
    "coll_han_allgather_dynamic_global_communicator_module",
};

#define BCAST_SEGMENT "coll_han_bcast_segsize"

/* A file of rules would outrank those choices. */
#define USE_RULES "coll_han_use_dynamic_file_rules"
#define RULES_FILE "coll_han_dynamic_rules_filename"

#define MPICH_DEVICE_REDUCE "MPIR_CVAR_REDUCE_DEVICE_COLLECTIVE"

#define INTEL_ALLGATHER "I_MPI_ADJUST_ALLGATHER"
#define GATHER_THEN_BCAST "4"

const char *ta_protect_command(enum ta_mpi_fault fault)
{
    if (fault == TA_FAULT_MPICH)
        return "export " MPICH_DEVICE_REDUCE "=0";
    if (fault == TA_FAULT_INTEL)
        return "export " INTEL_ALLGATHER "=" GATHER_THEN_BCAST;
    return "export "
           "OMPI_MCA_coll_han_gather_dynamic_global_communicator_module=3 "
           "OMPI_MCA_coll_han_scatter_dynamic_global_communicator_module=3 "
           "OMPI_MCA_coll_han_allgather_dynamic_global_communicator_module=3 "
           "OMPI_MCA_coll_han_bcast_segsize=0 "
           "OMPI_MCA_coll_han_use_dynamic_file_rules=0";
}

static const char *get(const struct ta_environment *environment,
                       const char *prefix, const char *parameter)
{
    char name[NAME_BYTES];

    snprintf(name, sizeof(name), "%s%s", prefix, parameter);
    return ta_environment_get(environment, name);
}

static const char *value_of(const struct ta_environment *environment,
                            const char *parameter)
{
    const char *value = get(environment, LONG_PREFIX, parameter);

    return value ? value : get(environment, SHORT_PREFIX, parameter);
}

static int put(const struct ta_environment *environment, const char *name,
               const char *value)
{
    return ta_environment_set(environment, name, value);
}

static int set(const struct ta_environment *environment, const char *parameter,
               const char *value)
{
    char name[NAME_BYTES];

    snprintf(name, sizeof(name), "%s%s",
             get(environment, LONG_PREFIX, parameter) ? LONG_PREFIX
                                                      : SHORT_PREFIX,
             parameter);
    return put(environment, name, value);
}

static bool is(const char *value, const char *wanted)
{
    return value && !strcmp(value, wanted);
}

static bool is_stand_in(const char *value)
{
    return is(value, BASIC) || is(value, TUNED);
}

/* The parameter coll lists the components to load, or after ^ those not to. */
static bool is_left_out(const struct ta_environment *environment,
                        const char *component)
{
    const char *list = value_of(environment, "coll");
    struct ta_span word;
    bool listed = false;

    if (!list || !*list)
        return false;
    struct ta_span rest = ta_span_of(list + strspn(list, "^"));

    while (ta_span_word(&rest, ",", &word))
        listed |= word.size == strlen(component) &&
                  !memcmp(word.at, component, word.size);
    return listed == (*list == '^');
}

/* The value is ALGORITHM[:SIZES][;...]. Algorithms 1 to 4 are right, but sizes
 * that no entry covers are left to the library. */
static bool intel_is_safe(const struct ta_environment *environment)
{
    const char *value = get(environment, "", INTEL_ALLGATHER);

    return value && *value >= '1' && *value <= '4' && !value[1];
}

/* A safe value is set again, as it may come from another layer of names. */
static int apply(const struct ta_environment *environment)
{
    const char *stand_in = is_left_out(environment, "tuned") ? BASIC : TUNED;
    char algorithm[] = GATHER_THEN_BCAST;

    if (intel_is_safe(environment))
        *algorithm = *get(environment, "", INTEL_ALLGATHER);
    /* Every rank would warn of a file that is named but not used. */
    bool failed = set(environment, USE_RULES, "0") ||
                  set(environment, RULES_FILE, "") ||
                  set(environment, BCAST_SEGMENT, "0") ||
                  put(environment, MPICH_DEVICE_REDUCE, "0") ||
                  put(environment, INTEL_ALLGATHER, algorithm);

    for (size_t i = 0; !failed && i < TA_COUNT(choices); i++) {
        const char *value = value_of(environment, choices[i]);

        failed = set(environment, choices[i],
                     is(value, BASIC)   ? BASIC
                     : is(value, TUNED) ? TUNED
                                        : stand_in);
    }
    return failed ? -1 : 0;
}

int ta_protect_apply(const struct ta_environment *environment,
                     struct ta_error *err)
{
    struct ta_environment inside = ta_container_environment(environment);

    if (apply(environment) || apply(&inside))
        return TA_FAIL(err, TA_ESYSTEM, "cannot set the job's environment");
    return 0;
}

static bool han_is_safe(const struct ta_environment *environment)
{
    bool present = is(value_of(environment, USE_RULES), "0") &&
                   is(value_of(environment, BCAST_SEGMENT), "0");

    for (size_t i = 0; i < TA_COUNT(choices); i++)
        present &= is_stand_in(value_of(environment, choices[i]));
    return present || is_left_out(environment, "han");
}

unsigned ta_protect_missing(const struct ta_environment *environment)
{
    bool mpich_is_safe = is(get(environment, "", MPICH_DEVICE_REDUCE), "0");

    return (han_is_safe(environment) ? 0 : TA_FAULT_HAN) |
           (mpich_is_safe ? 0 : TA_FAULT_MPICH) |
           (intel_is_safe(environment) ? 0 : TA_FAULT_INTEL);
}
