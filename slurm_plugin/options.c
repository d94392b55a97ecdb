#include "slurm_plugin/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "slurm_plugin/distribution.h"

static const char *given[TA_PLUGIN_OPTIONS];
static const char *from_environment[TA_PLUGIN_OPTIONS];

static int take_value(int option, const char *value, int remote)
{
    (void)remote;
    ta_distribution_warn_scrontab();
    given[option] = strdup(value);
    return 0;
}

static int take_flag(int option, const char *value, int remote)
{
    bool off = value && strcmp(value, "off") == 0;

    (void)option;
    if (remote)
        return 0;
    if (value && *value && !off && strcmp(value, "on") != 0) {
        slurm_error("--topoaware takes on or off");
        return -1;
    }
    ta_distribution_flag(!off);
    return 0;
}

static struct spank_option options[] = {
    {"topoaware", "on|off",
     "Order the ranks by their traffic and the network, as "
     "--distribution=topoaware does. See topoaware-plugin(8).",
     2, TA_PLUGIN_OPTIONS, take_flag},
    {"topoaware-profile", "PROFILE",
     "The traffic: a registered name, a file or a pattern. By default, what "
     "was "
     "registered or learnt for the program.",
     1, TA_OPTION_PROFILE, take_value},
    {"topoaware-algorithm", "NAME", "auto, or an algorithm by name.", 1,
     TA_OPTION_ALGORITHM, take_value},
    {"topoaware-objective", "NAME", "balanced, hops, congestion or time.", 1,
     TA_OPTION_OBJECTIVE, take_value},
    {"topoaware-effort", "LEVEL", "fast, normal or best.", 1, TA_OPTION_EFFORT,
     take_value},
    {"topoaware-pin", "first|none",
     "Whether rank 0 stays on the first node. By default it does.", 1,
     TA_OPTION_PIN, take_value},
    {"topoaware-move", "ranks|nodes",
     "What may move. By default ranks, but whole nodes if tasks share GPUs.", 1,
     TA_OPTION_MOVE, take_value},
    {"topoaware-time-limit", "SECONDS",
     "The longest that a step waits for its order.", 1, TA_OPTION_TIME_LIMIT,
     take_value},
    {"topoaware-record", "NAME",
     "Record the step's MPI traffic, and register it as the profile NAME.", 1,
     TA_OPTION_RECORD, take_value},
    {"topoaware-learn", "on|off",
     "Whether a step that names no profile is recorded, and later ones "
     "checked. By default it is.",
     1, TA_OPTION_LEARN, take_value},
};

const char *ta_plugin_option_variable(enum ta_plugin_option option)
{
    static const char *const names[TA_PLUGIN_OPTIONS] = {
        [TA_OPTION_PROFILE] = "TOPOAWARE_PROFILE",
        [TA_OPTION_ALGORITHM] = "TOPOAWARE_ALGORITHM",
        [TA_OPTION_OBJECTIVE] = "TOPOAWARE_OBJECTIVE",
        [TA_OPTION_EFFORT] = "TOPOAWARE_EFFORT",
        [TA_OPTION_PIN] = "TOPOAWARE_PIN",
        [TA_OPTION_MOVE] = "TOPOAWARE_MOVE",
        [TA_OPTION_TIME_LIMIT] = "TOPOAWARE_TIME_LIMIT",
        [TA_OPTION_RECORD] = "TOPOAWARE_RECORD",
        [TA_OPTION_LEARN] = "TOPOAWARE_LEARN",
    };

    return names[option];
}

bool ta_plugin_options_register(spank_t spank)
{
    for (size_t i = 0; i < TA_COUNT(options); i++)
        if (spank_option_register(spank, &options[i]) != ESPANK_SUCCESS)
            return false;
    for (int option = 0; option < TA_PLUGIN_OPTIONS; option++) {
        const char *value = getenv(ta_plugin_option_variable(option));

        from_environment[option] = value && *value ? strdup(value) : NULL;
    }
    return true;
}

/* SPANK exports an option to the job, from where it would reach later
 * components and every job submitted from this one. marker.h does it instead.
 */
static void stop_export(spank_t spank, const struct spank_option *option)
{
    char name[128];

    snprintf(name, sizeof(name), "_SLURM_SPANK_OPTION_topoaware_%s",
             option->name);
    for (char *dash = name; (dash = strchr(dash, '-'));)
        *dash = '_';
    if (getenv(name)) {
        unsetenv(name);
        spank_job_control_unsetenv(spank, name);
    }
}

void ta_plugin_options_collect(spank_t spank, struct ta_choice *choice)
{
    for (int option = 0; option < TA_PLUGIN_OPTIONS; option++) {
        if (given[option]) {
            choice->option[option] = given[option];
            /* In the job's steps, the variable would win over the option. */
            unsetenv(ta_plugin_option_variable(option));
        } else if (from_environment[option] &&
                   (choice->distribution || option == TA_OPTION_RECORD)) {
            choice->option[option] = from_environment[option];
        }
        given[option] = NULL;
    }
    for (size_t i = 0; i < TA_COUNT(options); i++)
        stop_export(spank, &options[i]);
}
