/* machine.h - a network with named nodes. Immutable once loaded. */
#ifndef TA_MACHINE_MACHINE_H
#define TA_MACHINE_MACHINE_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/base/error.h"
#include "lib/machine/network.h"
#include "lib/slurm/hostlist.h"

#define TA_NO_NODE UINT32_MAX

struct ta_machine;
struct ta_time_model;

/* All zeros, or NULL, takes the file as it is. */
struct ta_machine_options {
    const char *topology; /* which one, in a file that has several */
    const char *routing;  /* "direct", "indirect" or "adaptive" */
    /* What to take where the file is silent, as KEY=VALUE,...: node_bandwidth,
     * link_bandwidth, global_bandwidth (GB/s), taper, cray, group,
     * within_node_bandwidth and the keys of latency.h. */
    const char *assume;
};

/* Read any supported format, recognised by content. Parsing opens no file;
 * name is for messages. The code is TA_EUNSUPPORTED only for a sound topology
 * that has no network, such as Slurm's flat one: go on with no machine. */
struct ta_machine *ta_machine_parse(const void *bytes, size_t size,
                                    const char *name,
                                    const struct ta_machine_options *options,
                                    struct ta_warnings *warnings,
                                    struct ta_error *err);
struct ta_machine *ta_machine_load(const char *path,
                                   const struct ta_machine_options *options,
                                   struct ta_warnings *warnings,
                                   struct ta_error *err);

/* Accepts NULL. */
void ta_machine_destroy(struct ta_machine *machine);

const struct ta_network *ta_machine_network(const struct ta_machine *machine);

/* A node's position in the network, or TA_NO_NODE. */
uint32_t ta_machine_find(const struct ta_machine *machine, const char *name);
/* The names, in position order. */
const struct ta_hostlist *ta_machine_nodes(const struct ta_machine *machine);

/* The format that was read, such as "topology.conf". */
const char *ta_machine_source(const struct ta_machine *machine);
/* One line on the network's shape. */
const char *ta_machine_summary(const struct ta_machine *machine);
/* What was assumed, a sentence each. */
const struct ta_warnings *
ta_machine_assumptions(const struct ta_machine *machine);

/* NULL if the file has none. */
const struct ta_time_model *
ta_machine_time_model(const struct ta_machine *machine);

/* Append machine YAML that reads back as the same machine. model takes the
 * place of the machine's own time model, unless it is NULL. */
int ta_machine_write(const struct ta_machine *machine,
                     const struct ta_time_model *model, struct ta_buffer *out,
                     struct ta_error *err);

#endif
