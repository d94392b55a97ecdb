/* command.h - a launcher's command line, taken apart and put together again. */
#ifndef TA_TOOL_RUN_COMMAND_H
#define TA_TOOL_RUN_COMMAND_H

#include "lib/protocol/fields.h"
#include "tools/topoaware/run/launch.h"

enum option_role {
    OPTION_KEEP,
    OPTION_FOLDER, /* kept; its value is where the program starts */
    OPTION_EFFECT, /* writes, starts or redirects: left out of rehearsals */
    OPTION_COUNT,  /* of one program's ranks */
    OPTION_LAYOUT, /* what else an explicit order replaces */
    OPTION_PLACES, /* the user has placed the ranks */
};

/* A row with no names ends a table. */
struct option_row {
    enum option_role role;
    unsigned values;   /* the words that follow, unless = gives the first */
    const char *names; /* without dashes, parted by blanks */
};

struct given_option {
    enum option_role role;
    const char *const *words;
    unsigned size; /* in words */
    unsigned part;
    char name[48];
    const char *value; /* the first, or "" */
};

/* Colons part the programs of an MPMD job. */
struct command_part {
    struct ta_strings program; /* and its arguments */
    bool after_dashes;
};

struct command {
    char *const *argv;
    struct given_option *options;
    unsigned option_count;
    struct command_part *parts;
    unsigned part_count;
};

/* Fails at an option that the table lacks: nothing after it can be told from
 * the program. Clear the command whatever this returns. */
int command_parse(struct command *command, char *const *argv,
                  const struct option_row *table, struct ta_error *err);
void command_clear(struct command *command);

/* Is word one of the names, which blanks part? */
bool command_among(const char *word, const char *names);

/* The value of the last option with one of these names. Without one, that of
 * the first of these variables that is not empty; else NULL. */
const char *command_value(const struct command *command, const char *names,
                          const char *variables);

/* Is any word of its programs a file that calls MPI_Comm_spawn? */
bool command_spawns(const struct command *command);

/* Add all that follows the launcher's name.
 *
 * With counts, which has each part's ranks, the options for the layout give way
 * to those. With a stand-in, those words and the part's number take the place
 * of each program. */
void command_write(const struct command *command, const uint32_t *counts,
                   const char *const *stand_in, struct launch *launch);

#endif
