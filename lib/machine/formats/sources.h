/* sources.h - the formats that are read line by line. Each can tell whether a
 * trimmed line is one of its own. */
#ifndef TA_MACHINE_FORMATS_SOURCES_H
#define TA_MACHINE_FORMATS_SOURCES_H

#include "lib/machine/formats/loader.h"

/* A row for each format, whose file defines the two functions below. */
#define TA_MACHINE_FORMATS(X)                                                  \
    X(slurm_conf) /* topology.conf, and `scontrol show topology` */            \
    X(ibnetdiscover)                                                           \
    X(xtprocadmin)                                                             \
    X(xtdb2proc)                                                               \
    X(locations) /* a Cray's nodes, with xnames, addresses or coordinates */

#define TA_DECLARE(name)                                                       \
    bool ta_##name##_claims(struct ta_span line);                              \
    int ta_##name##_read(struct ta_loader *loader);
TA_MACHINE_FORMATS(TA_DECLARE)
#undef TA_DECLARE

/* Recognise the text's format, which may also be YAML, and read it. */
int ta_sources_read(struct ta_loader *loader);

#endif
