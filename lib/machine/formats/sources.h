/* sources.h - the formats that are read line by line. Each can tell whether a
 * trimmed line is one of its own. */
#ifndef TA_MACHINE_FORMATS_SOURCES_H
#define TA_MACHINE_FORMATS_SOURCES_H

#include "lib/machine/formats/loader.h"

/* topology.conf, and `scontrol show topology`. */
bool ta_slurm_conf_claims(struct ta_span line);
int ta_slurm_conf_read(struct ta_loader *loader);

bool ta_ibnetdiscover_claims(struct ta_span line);
int ta_ibnetdiscover_read(struct ta_loader *loader);

bool ta_xtprocadmin_claims(struct ta_span line);
int ta_xtprocadmin_read(struct ta_loader *loader);

bool ta_xtdb2proc_claims(struct ta_span line);
int ta_xtdb2proc_read(struct ta_loader *loader);

/* The nodes of a Cray, each with its xname, hsn addresses or coordinates. */
bool ta_locations_claims(struct ta_span line);
int ta_locations_read(struct ta_loader *loader);

/* Recognise the text's format, which may also be YAML, and read it. */
int ta_sources_read(struct ta_loader *loader);

#endif
