/* The entry points that Slurm calls. None of them ever fails a job. */
#include <config.h>

#pragma GCC visibility push(default)
#include <slurm/slurm.h>
#include <slurm/spank.h>

SPANK_PLUGIN(topoaware, 1)
#pragma GCC visibility pop

#include <stdio.h>
#include <stdlib.h>

#include "lib/protocol/self_test.h"
#include "slurm_plugin/bind.h"
#include "slurm_plugin/choose.h"
#include "slurm_plugin/config.h"
#include "slurm_plugin/cray.h"
#include "slurm_plugin/env.h"
#include "slurm_plugin/follow.h"
#include "slurm_plugin/internals.h"
#include "slurm_plugin/marker.h"
#include "slurm_plugin/options.h"
#include "slurm_plugin/pmi.h"
#include "slurm_plugin/record.h"
#include "slurm_plugin/srun.h"

static struct ta_config config;
/* How often plugstack.conf lists this file, and so how often Slurm calls each
 * hook. The first line counts. */
static unsigned listings;
/* False if another copy of the plugin came first. */
static bool active;

static void print_setting(const char *name, const char *value)
{
    fprintf(stderr, TA_SELF_TEST_MARK "%s=%s\n", name, value);
}

static void print_settings(void)
{
    const char *release = ta_internals_release();

    print_setting("version", PACKAGE_VERSION);
    print_setting("release", release);
    print_setting("trusted", ta_config_trusts(&config, release) ? "yes" : "no");
    print_setting("hook", config.hook ? "yes" : "no");
    print_setting("socket", config.socket);
    print_setting("daemon_user", config.daemon_user);
    print_setting("fault", config.fault.message);
}

int slurm_spank_init(spank_t spank, int ac, char **argv)
{
    spank_context_t context = spank_context();
    bool in_command = context == S_CTX_LOCAL || context == S_CTX_ALLOCATOR;

    if (listings++ > 0 || (!in_command && context != S_CTX_REMOTE))
        return 0;
    active = ta_plugin_options_register(spank);
    if (!active)
        return 0;
    ta_config_read(&config, ac, argv);
    if (in_command) {
        if (getenv(TA_SELF_TEST_VARIABLE))
            print_settings();
        ta_cray_forget();
        ta_follow_forget();
        ta_choose_start(config.hook);
    } else {
        ta_bind_receive(spank);
        if (config.long_pmix_map)
            ta_pmi_receive(spank);
    }
    return 0;
}

int slurm_spank_init_post_opt(spank_t spank, int ac, char **argv)
{
    static unsigned calls;

    (void)ac;
    (void)argv;
    if (!active || calls++ % listings != 0)
        return 0;
    if (spank_context() == S_CTX_LOCAL)
        ta_srun_add_component(spank, &config);
    else if (spank_context() == S_CTX_ALLOCATOR)
        ta_choose_for_job(spank);
    return 0;
}

int slurm_spank_local_user_init(spank_t spank, int ac, char **argv)
{
    static unsigned calls;

    (void)ac;
    (void)argv;
    if (active && calls++ == 0)
        ta_srun_before_launch(spank);
    return 0;
}

/* Runs in slurmstepd, once Slurm has bound the task. */
int slurm_spank_task_post_fork(spank_t spank, int ac, char **argv)
{
    (void)ac;
    (void)argv;
    if (config.bind)
        ta_bind_task_forked(spank, config.hwloc_xml);
    return 0;
}

/* Runs in each task and batch script, as its user, just before it starts. */
int slurm_spank_task_init(spank_t spank, int ac, char **argv)
{
    static unsigned calls;

    (void)ac;
    (void)argv;
    if (!active || calls++ > 0)
        return 0;
    ta_marker_stamp(spank);
    ta_pmi_hide(spank);
    ta_cray_receive(spank);
    ta_follow_receive(spank);
    ta_record_task(spank);
    if (ta_env_get(spank, TA_SELF_TEST_VARIABLE))
        ta_env_set(spank, TA_SELF_TEST_REPLY, PACKAGE_VERSION);
    return 0;
}

int slurm_spank_exit(spank_t spank, int ac, char **argv)
{
    (void)spank;
    (void)ac;
    (void)argv;
    ta_record_end();
    return 0;
}
