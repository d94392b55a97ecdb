/* load.h - from what a user names to a profile.
 *
 * A spec is a pattern such as "stencil:8x8x8", a registered name, such a name
 * with a grid as in "lammps:4x6x8", or a file in any supported format.
 * ranks is the job's rank count: a profile for another count is TA_EINPUT,
 * unless it is one of GPUs that folds onto so many tasks.
 * With ranks 0, a profile is taken as it is. */
#ifndef TA_PROFILE_LOAD_H
#define TA_PROFILE_LOAD_H

#include <stddef.h>
#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/profile/profile.h"

struct ta_profile *ta_profile_load(const char *spec, uint32_t ranks,
                                   struct ta_warnings *warnings,
                                   struct ta_error *err);

/* The same if columns is NULL. Otherwise spec is the path of an edge list, and
 * columns names its columns, as in "-,from,to,bytes". */
struct ta_profile *ta_profile_import(const char *spec, uint32_t ranks,
                                     const char *columns,
                                     struct ta_warnings *warnings,
                                     struct ta_error *err);

/* Read any format, recognised by content. Opens no file; name is for
 * messages. The second form spares a copy, and leaves bytes changed. */
struct ta_profile *ta_profile_parse(const void *bytes, size_t size,
                                    const char *name, uint32_t ranks,
                                    struct ta_warnings *warnings,
                                    struct ta_error *err);
struct ta_profile *ta_profile_parse_buffer(struct ta_buffer *bytes,
                                           const char *name, uint32_t ranks,
                                           struct ta_warnings *warnings,
                                           struct ta_error *err);

#endif
