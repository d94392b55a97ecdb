/* machine.h - a network with named nodes. Immutable once loaded. */
#ifndef TA_MACHINE_MACHINE_H
#define TA_MACHINE_MACHINE_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/machine/network.h"

#define TA_NO_NODE UINT32_MAX

struct ta_machine;

/* All zeros, or NULL, takes the file as it is. */
struct ta_machine_options {
    const char *topology; /* which one, in a file that has several */
    const char *routing;  /* "direct", "indirect" or "adaptive" */
};

/* Read any supported format, recognised by content. Parsing opens no file;
 * name is for messages. */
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

#endif
