/* scontrol.h - the running Slurm's topology, as text for ta_machine_parse().
 * Slurm's own library is no use here: since 23.11 it hides the topology. */
#ifndef TA_MACHINE_SCONTROL_H
#define TA_MACHINE_SCONTROL_H

#include <stdbool.h>

#include "lib/base/buffer.h"
#include "lib/base/error.h"
#include "lib/base/limits.h"

#define TA_SCONTROL_UNSURE                                                     \
    "Slurm keeps its partitions private, so its default topology is used"

/* Start from all zeros. */
struct ta_scontrol {
    struct ta_buffer text; /* of size 0 if Slurm has no topology */
    /* A line "PARTITION TOPOLOGY" for each partition that names one. */
    struct ta_buffer partitions;
    /* There are several topologies, and Slurm hides who uses which. */
    bool unsure;
};

/* Run program, or with NULL the scontrol on PATH. It takes `show topoconf`
 * where that has nodes, and else `show topology`. After success both buffers
 * hold strings. Clear the result whatever this returns. */
int ta_scontrol_read(const char *program, double deadline_s,
                     struct ta_scontrol *result, struct ta_error *err);
void ta_scontrol_clear(struct ta_scontrol *result);

/* Look partition, which may be NULL, up in such lines. topology becomes "" for
 * the cluster's default. */
void ta_scontrol_topology_of(const char *partitions, const char *partition,
                             char topology[TA_MAX_NAME_BYTES + 1]);

#endif
