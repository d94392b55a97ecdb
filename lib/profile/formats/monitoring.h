/* monitoring.h - the file a rank that Open MPI's monitoring writes. */
#ifndef TA_PROFILE_FORMATS_MONITORING_H
#define TA_PROFILE_FORMATS_MONITORING_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/base/buffer.h"

/* Is this a regular file with the monitoring of exactly one rank? */
bool ta_monitoring_is_rank_file(const char *path);

/* Append the files' text to out. A faulty line is reported here, while its
 * file is still known. */
int ta_monitoring_join(char *const *paths, size_t count, struct ta_buffer *out,
                       struct ta_error *err);

#endif
