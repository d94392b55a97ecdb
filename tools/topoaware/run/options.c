#include "tools/topoaware/run/options.h"

#include "lib/launch/ask.h"
#include "tools/topoaware/run/command.h"
#include "tools/topoaware/run/job.h"

/* The plugin's limit for the search, and as much for each rehearsal. */
#define DEFAULT_LIMIT_S (3 * TA_DEFAULT_TIME_LIMIT_S)

#define SHARED(X)                                                              \
    X(profile, "TOPOAWARE_PROFILE")                                            \
    X(algorithm, "TOPOAWARE_ALGORITHM")                                        \
    X(objective, "TOPOAWARE_OBJECTIVE")                                        \
    X(effort, "TOPOAWARE_EFFORT")                                              \
    X(pin, "TOPOAWARE_PIN")                                                    \
    X(move, "TOPOAWARE_MOVE")                                                  \
    X(learn, "TOPOAWARE_LEARN")                                                \
    X(time_limit, "TOPOAWARE_TIME_LIMIT")

static void inherit(const char **option, const char *variable)
{
    if (!*option)
        *option = job_option(variable);
}

void run_options_inherit(struct run_options *options)
{
#define INHERIT(name, variable) inherit(&options->name, variable);
    SHARED(INHERIT)
}

static void hand_on(const char *option, const char *variable,
                    struct launch *launch)
{
    if (option)
        launch_set(launch, variable, option);
}

void run_options_hand_on(const struct run_options *options,
                         struct launch *launch)
{
#define HAND_ON(name, variable) hand_on(options->name, variable, launch);
    SHARED(HAND_ON)
}

static int check_choice(const char *name, const char *value, const char *one,
                        const char *other, struct ta_error *err)
{
    if (!value || command_among(value, one) || command_among(value, other))
        return 0;
    return TA_FAIL(err, TA_EINPUT, "--%s takes %s or %s, not '%.60s'", name,
                   one, other, value);
}

int run_options_check(const struct run_options *options, double *limit_s,
                      struct ta_error *err)
{
    *limit_s = DEFAULT_LIMIT_S;
    if (check_choice("pin", options->pin, "first", "none", err) ||
        check_choice("move", options->move, "ranks", "nodes", err) ||
        check_choice("learn", options->learn, "on", "off", err))
        return -1;
    return options->time_limit
               ? ta_time_limit_parse(options->time_limit, limit_s, err)
               : 0;
}
