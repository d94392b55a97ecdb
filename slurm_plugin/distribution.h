/* distribution.h - teach Slurm's commands the word "topoaware".
 *
 * Slurm is shown "block" in its place, and the plugin notes what was meant. */
#ifndef TA_PLUGIN_DISTRIBUTION_H
#define TA_PLUGIN_DISTRIBUTION_H

#include <stdbool.h>

/* The distribution that one source of options asks for. */
struct ta_wish {
    enum {
        TA_UNSAID,
        TA_WANTED,
        TA_UNWANTED
    } answer;
    const char
        *distribution; /* if wanted: Slurm's value, such as block:block */
};

/* What a value of --distribution asks for; NULL asks for nothing. The strings
 * of a wish are never freed, because Slurm may keep them. */
struct ta_wish ta_distribution_wish(const char *value);

/* The same for an environment variable, which is rewritten for Slurm. */
struct ta_wish ta_distribution_take(const char *variable);

/* Watch and rewrite the options that the command parses from now on. sbatch
 * starts with a preview of all components' options, which is to be ignored. */
bool ta_distribution_hook(bool previews);

/* Note --topoaware or --topoaware=off among the options being parsed. */
void ta_distribution_flag(bool wanted);

/* scrontab parses options, but calls no hook that could hand them to a job. So
 * in scrontab, say once that ours have no effect. */
void ta_distribution_warn_scrontab(void);

/* Once a component's options are parsed: what the command line and the #SBATCH
 * lines said. The next component starts afresh. */
void ta_distribution_collect(struct ta_wish *command_line,
                             struct ta_wish *script);

#endif
