/* about.h - what is known of an application and of one run of it. */
#ifndef TA_APPLICATION_ABOUT_H
#define TA_APPLICATION_ABOUT_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/application/sketch.h"
#include "lib/base/hash.h"
#include "lib/base/limits.h"

#define TA_MAX_ARGUMENT_BYTES 4096
#define TA_MPI_LIBRARY_BYTES 256

/* What an application is known by: see application.h. Each may be zeros. */
struct ta_identity {
    struct ta_hash place;   /* of its file's real path */
    struct ta_hash content; /* of that file */
    struct ta_hash launch;  /* of the command that started it */
};

/* A profile's metadata. Unknown parts are 0 or "". */
struct ta_about {
    char origin[1024];                      /* a line or two, for people */
    char executable[TA_MAX_NAME_BYTES + 1]; /* a base name */
    char arguments[TA_MAX_ARGUMENT_BYTES];  /* quoted as for a shell */
    bool has_arguments;                     /* they are known, even if none */
    bool partial;                           /* the run did not finish */
    double run_s;                           /* the time that was recorded */
    double mpi_share;                       /* of run_s, from 0 to 1 */
    int64_t created_s;                      /* since 1970 */
    /* The first line of MPI_Get_library_version(), with tabs as spaces. */
    char mpi_library[TA_MPI_LIBRARY_BYTES];
    bool failed;     /* the run ended in an error, not by SIGTERM */
    bool by_name;    /* it is for any program with executable's name */
    bool identified; /* it is for the application with this identity */
    bool coupled;    /* its ranks ran different commands */
    struct ta_identity identity;
    char path[1024];          /* of the application, for people */
    uint32_t arguments_check; /* in place of concealed arguments */
    struct ta_sketch sketch;  /* of the traffic, to check later runs by */
};

static inline bool ta_about_is_good(const struct ta_about *about)
{
    return !about->partial && !about->failed;
}

/* Set executable and arguments from a NULL-terminated argv. Arguments that do
 * not fit are cut, and end in a checksum of all. */
void ta_about_set_command(struct ta_about *about, char *const *argv);

#endif
