/* spec.h - what a spec names, and its bytes. See load.h for specs. */
#ifndef TA_PROFILE_SPEC_H
#define TA_PROFILE_SPEC_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/profile/store.h"

/* Is spec a registered name? That comes before a file of the same name. */
bool ta_spec_registered(const char *spec, struct ta_store_entry *entry);

/* Warn if a registered name hides a file or a run of Open MPI's monitoring. */
void ta_spec_warn_if_hiding(const char *spec, struct ta_warnings *warnings);

/* Append a pattern's own text, or the content of a registered profile or a
 * file. Open MPI's PREFIX.RANK.prof files are joined if spec is their prefix
 * or their folder. NAME:DIMS[,OPTION...] is a registered pattern, adjusted.
 * ranks, unless 0, picks among the profiles that a name holds. */
int ta_spec_read(const char *spec, uint32_t ranks, struct ta_buffer *out,
                 struct ta_warnings *warnings, struct ta_error *err);

/* Fails unless a profile for `has` ranks serves a job of `ranks`. A 0 on
 * either side agrees with anything, and GPUs are shared out evenly. */
int ta_spec_check_ranks(const char *name, uint32_t has, bool of_gpus,
                        uint32_t ranks, struct ta_error *err);

#endif
