/* options.h - a program's options as one table, which also gives its help. */
#ifndef TA_TEXT_OPTIONS_H
#define TA_TEXT_OPTIONS_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/base/error.h"

#define TA_MAX_OPTION_VALUES 64
#define TA_ANY_OPERANDS INT_MAX

/* The values of an option that may repeat. They point into argv. */
struct ta_option_list {
    size_t count;
    const char *values[TA_MAX_OPTION_VALUES];
};

/* An entry with no name ends a table, which has at most 128 others. */
struct ta_option {
    const char *name;  /* without the dashes */
    const char *value; /* its name in the help, such as "FILE" */
    const char *help;
    /* Set exactly one of these six. What it points to keeps its default
     * unless the option is given; if it is given twice, the last one wins. */
    bool *flag;
    const char **text;
    struct ta_option_list *list;
    unsigned *count;
    uint64_t *number;
    double *real;
    /* The range of count, number and real. A max of 0 means no bound. */
    double min;
    double max;
    char letter; /* the short form, if any */
};

struct ta_usage {
    const char *program;  /* "topoaware profile add" */
    const char *operands; /* "NAME SOURCE...", or NULL */
    const char *summary;
    const struct ta_option *options; /* may be NULL */
    int min_operands;
    int max_operands;
    /* The first operand starts another program's command line, so it ends the
     * options as "--" does. */
    bool runs_command;
    const char *notes; /* printed as it is, after the options; may be NULL */
};

enum {
    TA_OPTIONS_HELP = -2
};

/* Parse argv[1] onward: --name VALUE, --name=VALUE, -x VALUE or -xVALUE. Names
 * are never abbreviated, so that new options break no script. Returns the
 * number of operands, which move to argv[0] onward with a NULL after them; -1
 * for bad usage; or TA_OPTIONS_HELP for --help and -h. It uses getopt_long(),
 * so only one thread may call it. */
int ta_options_parse(const struct ta_usage *usage, int argc, char **argv,
                     struct ta_error *err);

void ta_options_help(const struct ta_usage *usage, struct ta_buffer *out);

#endif
