/* environment.h - the variables of a job's tasks, or of this process. */
#ifndef TA_BASE_ENVIRONMENT_H
#define TA_BASE_ENVIRONMENT_H

#include <stdlib.h>

/* A NULL environment is this process's own. */
struct ta_environment {
    /* NULL if unset. The value is needed only until the next call. */
    const char *(*get)(void *context, const char *name);
    int (*set)(void *context, const char *name, const char *value);
    void *context;
};

static inline const char *ta_environment_get(const struct ta_environment *env,
                                             const char *name)
{
    return env ? env->get(env->context, name) : getenv(name);
}

static inline int ta_environment_set(const struct ta_environment *env,
                                     const char *name, const char *value)
{
    return env ? env->set(env->context, name, value) : setenv(name, value, 1);
}

#endif
