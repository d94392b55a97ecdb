/* sweep.h - the files of learnt recordings, and the caps on all that is learnt.
 * Nothing here touches a profile that a user named. */
#ifndef TA_LEARN_SWEEP_H
#define TA_LEARN_SWEEP_H

#include <limits.h>
#include <stdint.h>

#include "lib/base/hash.h"

/* What has served least lately goes first, but never the latest. */
#define TA_LEARNT_RECORDINGS_EACH 16
#define TA_LEARNT_BYTES_EACH 268435456
#define TA_LEARNT_BYTES 1073741824
/* As many again may have no recording. */
#define TA_LEARNT_APPLICATIONS 256

/* The number by which journals know a recording. Never 0. */
uint64_t ta_learnt_number_of(const struct ta_hash *hash);

void ta_learnt_path(const char *application, uint64_t recording,
                    char path[PATH_MAX]);

/* The number of the recording that has this file name, or 0. */
uint64_t ta_learnt_recording_in(const char *name);

/* Hold an application's folder to its caps. The caller has its lock. */
void ta_sweep_recordings(const char *application);

/* Hold all applications of a home to theirs, unless that was done lately. */
void ta_sweep_home(const char *home);

#endif
