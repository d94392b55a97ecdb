/* launchers.h - the launchers that take an order, each a row of one table. */
#ifndef TA_TOOL_RUN_LAUNCHERS_H
#define TA_TOOL_RUN_LAUNCHERS_H

#include <limits.h>

#include "lib/launch/move.h"
#include "tools/topoaware/run/command.h"
#include "tools/topoaware/run/layout.h"

/* What a launcher's options and settings mean for the order. */
struct launcher_facts {
    const char *whole_nodes_why; /* if it cannot move single ranks */
    bool binds_by_list;
    bool picks_nodes;  /* given fewer than the job's, it takes any idle ones */
    enum ta_gpus gpus; /* if the job has any */
    const char *pmi;   /* as in struct ta_request */
    uint32_t pmi_bytes;
};

struct launcher {
    /* path has no links in it, and folder is the one that holds it. */
    bool (*is_at)(const char *path, const char *folder);
    const struct option_row *options;

    /* In which a task finds its rank, and the count of ranks. */
    const char *rank_variable;
    const char *size_variable;
    bool binds_by_threads; /* its order needs each slot's `threads` */
    /* Variables to unset, by how they start, for rehearsals and for orders. */
    const char *effect_variables;
    const char *layout_variables;

    /* Fails, with the reason, if the launch must be left as it is. It may
     * correct the roles of options. The facts start with shared GPUs. */
    int (*inspect)(struct command *command, const char *folder,
                   double deadline_s, struct launcher_facts *facts,
                   struct ta_error *err);

    /* Add the options and variables by which each rank r takes the slot
     * slot_of[r]. The launch has only its first word so far. */
    void (*order)(const struct command *command,
                  const struct launcher_facts *facts,
                  const struct layout *layout, const uint32_t *slot_of,
                  struct launch *launch);

    /* See that the needed variables reach the tasks. The launch is complete,
     * and may have options that the table lacks. */
    void (*forward)(const char *folder, struct launch *launch);
};

#define LAUNCHERS(X)                                                           \
    X(openmpi4)                                                                \
    X(openmpi5)                                                                \
    X(intel)                                                                   \
    X(mpich)                                                                   \
    X(srun)

#define DECLARE(name) extern const struct launcher launcher_##name;
LAUNCHERS(DECLARE)
#undef DECLARE

/* The row for a command's name, or NULL; and the program's folder. */
const struct launcher *launcher_find(const char *name, char folder[PATH_MAX]);

/* Forward the needed variables of a complete launch, if its launcher is known.
 */
void launcher_forward(struct launch *launch);

/* For is_at: does the folder hold this program? */
bool launcher_folder_has(const char *folder, const char *program);

#endif
