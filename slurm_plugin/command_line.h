/* command_line.h - the part of srun's command line behind each component.
 *
 * ":" splits the line into segments. A segment makes one component of the
 * step, or one for each group that its --het-group names. */
#ifndef TA_PLUGIN_COMMAND_LINE_H
#define TA_PLUGIN_COMMAND_LINE_H

#include <stdbool.h>

#include "lib/protocol/fields.h"

/* Slurm's limit on the components of a job or a step. */
#define TA_MAX_GROUPS 128

/* Start from argc and argv, and zeros. */
struct ta_command_line {
    int argc;
    char *const *argv;
    int start;           /* of the segment: "srun" or ":" */
    unsigned segment;    /* its number */
    unsigned next_group; /* those below are done */
};

struct ta_segment {
    unsigned group;
    struct ta_strings command;
    const char *job;      /* the value of --jobid, or NULL */
    const char *folder;   /* the value of --chdir, or NULL */
    const char *cpu_bind; /* likewise */
    const char *mem_bind;
    bool has_distribution; /* a word among the options looks like -m */
    bool is_async;         /* one looks like --async */
};

/* Describe the component that srun has just parsed. options_end is the optind
 * that it left. */
struct ta_segment ta_command_line_next(struct ta_command_line *line,
                                       int options_end);

#endif
