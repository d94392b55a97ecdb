/* measuring.h - the options of replay and probe. The command checks them and
 * gives the help; an MPI program then does the work. */
#ifndef TA_TOOL_MEASURING_H
#define TA_TOOL_MEASURING_H

#include "tools/common/mapping.h"

struct replay_args {
    struct problem_args problem;
    struct mapping_args mapping;
    const char *algorithms;
    struct ta_option_list placements;
    unsigned samples;
    unsigned rounds;
    double scale;
    bool json;
    bool csv;
    const char *output;
    const char *mpi;
};

struct probe_args {
    unsigned bytes;
    unsigned repeats;
    unsigned rounds;
    bool json;
    const char *output;
    const char *mpi;
};

/* As cli_parse(), these end the process after --help and on bad usage. They
 * leave argv as it is. */
void replay_parse(int argc, char **argv, struct replay_args *args);
void probe_parse(int argc, char **argv, struct probe_args *args);

/* Become the program `name` that is built for the given MPI or, with NULL, for
 * the one that suits the launcher. Returns an exit status if it cannot. */
int measuring_exec(const char *name, const char *mpi, char **argv);

/* cli_output(), but a file that cannot be written does not lose what was
 * measured: it then goes to stdout. */
int measuring_output(struct ta_buffer *text, const char *path);

#endif
