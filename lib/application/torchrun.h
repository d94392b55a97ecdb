/* torchrun.h - the options by which PyTorch's launcher numbers its nodes. */
#ifndef TA_APPLICATION_TORCHRUN_H
#define TA_APPLICATION_TORCHRUN_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/application/shell.h"

/* The last value given, else that of the option's PET_ variable. */
struct ta_torchrun_value {
    const char *text;  /* NULL if there is none */
    char *const *word; /* which ends in it; NULL for a variable's */
};

struct ta_torchrun {
    char *const *launcher; /* the word before the options */
    struct ta_torchrun_value nnodes, backend, node_rank, local_addr;
    bool standalone;
    bool unsure; /* a word that only a run could tell may hold more options */
};

enum ta_rendezvous {
    TA_RENDEZVOUS_STATIC, /* by --node-rank */
    TA_RENDEZVOUS_SORTED, /* by the nodes' addresses, as strings */
    TA_RENDEZVOUS_OTHER,
};

/* Is the word torchrun, or one of its modules? */
bool ta_torchrun_is(const char *word);

/* False if no word of argv is. shell has the variables; with NULL they are this
 * process's. */
bool ta_torchrun_parse(struct ta_torchrun *torchrun, char *const *argv,
                       const struct ta_shell *shell);

enum ta_rendezvous ta_torchrun_rendezvous(const struct ta_torchrun *torchrun);

/* 0 unless it is one known count. */
uint64_t ta_torchrun_nodes(const struct ta_torchrun *torchrun);

#endif
