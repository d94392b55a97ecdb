/* settings.h - what the recorder and those who start it agree on. */
#ifndef TA_RECORD_SETTINGS_H
#define TA_RECORD_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/environment.h"
#include "lib/base/error.h"

#define TA_RECORDER_FILE "recorder.so"
#define TA_RECORDER_PATH TA_PKGLIBDIR "/" TA_RECORDER_FILE
/* It loads the recorder wherever the C library is new enough. */
#define TA_PRELOAD_FILE "preload.so"
#define TA_PRELOAD_PATH TA_PKGLIBDIR "/" TA_PRELOAD_FILE
/* A program built with AddressSanitizer would refuse any preloading. */
#define TA_ASAN_OPTION "verify_asan_link_order=0"

/* The folder to write to. Without it, the recorder only passes calls on. */
#define TA_ENV_RECORD_FOLDER "TOPOAWARE_RECORD_FOLDER"
/* Seconds after MPI_Init that are left out. */
#define TA_ENV_RECORD_SKIP "TOPOAWARE_RECORD_SKIP"
/* 1 leaves out everything before MPI_Pcontrol(1). */
#define TA_ENV_RECORD_PAUSED "TOPOAWARE_RECORD_PAUSED"
/* The image that a rank runs in. */
#define TA_ENV_RECORD_IMAGE "TOPOAWARE_RECORD_IMAGE"

/* In the folder: a dump for each node, and why a program was not recorded. */
#define TA_DUMP_SUFFIX ".dump"
#define TA_REFUSAL_FILE "refusal"

/* Every variable that a rank needs, for launchers that forward by name. */
#define TA_RECORD_VARIABLES                                                    \
    "LD_PRELOAD", "ASAN_OPTIONS", TA_ENV_RECORD_FOLDER, TA_ENV_RECORD_SKIP,    \
        TA_ENV_RECORD_PAUSED

/* Make programs started in the environment record to folder. A NULL
 * environment is this process's own. Doing it twice changes nothing more. */
int ta_recording_switch_on(const struct ta_environment *environment,
                           const char *folder, struct ta_error *err);

/* Has this process been started to be recorded under a name? */
bool ta_recording_is_on(void);

/* How learning watches a run. */
enum ta_watch {
    TA_WATCH_NOTHING,
    TA_WATCH_TIME,  /* its length alone, with no recorder */
    TA_WATCH_CHECK, /* a sample of the ranks sketch their traffic */
    TA_WATCH_RECORD,
};

/* Such a run's folder is named WATCH.RANKS.OVER.XXXXXX. So the one variable
 * tells the recorder all, with no file to read. */
struct ta_watched {
    enum ta_watch watch; /* nothing for any other folder */
    uint32_t ranks;      /* an MPI job of another size is not this run */
    uint64_t over_s;     /* it has ended by then, since 1970 */
};

const char *ta_watch_name(enum ta_watch watch);
struct ta_watched ta_watched_in(const char *folder);

/* How long a run that has taken so long may be kept waiting for the home. */
double ta_watch_patience_s(double elapsed_s);

#endif
