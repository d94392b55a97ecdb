#include "slurm_plugin/distribution.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "slurm_plugin/imports.h"
#include "slurm_plugin/log.h"

#define WORD "topoaware"

/* One run of getopt_long() over a list of options. The last run before
 * ta_distribution_collect() is always over the command line. */
struct pass {
    struct ta_wish distribution;
    struct ta_wish flag;
    const char *block; /* the distribution, if it was spelled block... */
    bool preview;
};

static struct pass current;
static struct ta_wish earlier;
static bool preview_is_next;

/* What follows the first level of a distribution, if that is `word`. */
static const char *after(const char *value, const char *word)
{
    size_t size = strlen(word);

    if (strncasecmp(value, word, size) != 0 || !strchr(":,", value[size]))
        return NULL;
    return value + size;
}

struct ta_wish ta_distribution_wish(const char *value)
{
    char *for_slurm = NULL;

    if (!value)
        return (struct ta_wish){TA_UNSAID, NULL};

    const char *rest = after(value, WORD);

    if (!rest)
        return (struct ta_wish){TA_UNWANTED, NULL};
    if (!*rest || asprintf(&for_slurm, "block%s", rest) < 0)
        return (struct ta_wish){TA_WANTED, "block"};
    return (struct ta_wish){TA_WANTED, for_slurm};
}

struct ta_wish ta_distribution_take(const char *variable)
{
    struct ta_wish wish = ta_distribution_wish(getenv(variable));

    if (wish.answer == TA_WANTED)
        setenv(variable, wish.distribution, 1);
    return wish;
}

/* --topoaware goes with a block distribution, and yields to any other. */
static struct ta_wish wish_of(const struct pass *pass)
{
    if (pass->flag.answer == TA_WANTED && pass->block)
        return (struct ta_wish){TA_WANTED, pass->block};
    if (pass->flag.answer == TA_UNWANTED ||
        pass->distribution.answer == TA_UNSAID)
        return pass->flag;
    return pass->distribution;
}

static void start_pass(void)
{
    struct ta_wish wish = wish_of(&current);

    if (wish.answer != TA_UNSAID && !current.preview)
        earlier = wish;
    current = (struct pass){.preview = preview_is_next};
    preview_is_next = false;
}

/* sbatch also parses #PBS and #BSUB lines, whose -m means something else. */
static bool m_is_distribution(const struct option *options)
{
    for (; options && options->name; options++)
        if (options->val == 'm')
            return strcmp(options->name, "distribution") == 0;
    return false;
}

static int watch_getopt_long(int argc, char *const *argv, const char *letters,
                             const struct option *options, int *index)
{
    if (optind == 0)
        start_pass();

    int letter = getopt_long(argc, argv, letters, options, index);

    if (letter == 'm' && optarg && m_is_distribution(options)) {
        current.distribution = ta_distribution_wish(optarg);
        current.block = after(optarg, "block") ? strdup(optarg) : NULL;
        if (current.distribution.answer == TA_WANTED) {
            optarg = (char *)current.distribution.distribution;
            ta_distribution_warn_scrontab();
        }
    }
    return letter;
}

bool ta_distribution_hook(bool previews)
{
    preview_is_next = previews;
    return ta_imports_redirect("getopt_long",
                               TA_ANY_FUNCTION(watch_getopt_long));
}

void ta_distribution_flag(bool wanted)
{
    if (wanted)
        ta_distribution_warn_scrontab();
    current.flag = wanted ? (struct ta_wish){TA_WANTED, "block"}
                          : (struct ta_wish){TA_UNWANTED, NULL};
}

void ta_distribution_warn_scrontab(void)
{
    static bool warned;

    if (warned || !strstr(program_invocation_short_name, "scrontab"))
        return;
    warned = true;
    ta_log("#SCRON lines cannot ask for topoaware, so the job will keep block "
           "order; give these options to its srun instead");
}

void ta_distribution_collect(struct ta_wish *command_line,
                             struct ta_wish *script)
{
    *command_line = wish_of(&current);
    *script = earlier;
    current = (struct pass){0};
    earlier = (struct ta_wish){0};
}
