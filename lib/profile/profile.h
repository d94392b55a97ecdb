/* profile.h - an application's traffic, and where the knowledge came from. */
#ifndef TA_PROFILE_PROFILE_H
#define TA_PROFILE_PROFILE_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/error.h"
#include "lib/base/hash.h"
#include "lib/base/limits.h"
#include "lib/graph/builder.h"
#include "lib/profile/phases.h"

/* Stored files hold these numbers: add new kinds at the end. */
enum ta_kind {
    TA_KIND_POINT_TO_POINT, /* also all traffic of no stated kind */
    TA_KIND_COLLECTIVE,
    TA_KIND_ONE_SIDED,
    TA_KIND_FILE, /* between ranks that are neighbours in a file */
    TA_KINDS,
};

/* "point-to-point", "collective", "one-sided" or "file". */
const char *ta_kind_name(enum ta_kind kind);

/* Bin 0 counts empty messages, and bin b those of 2^(b-1) to 2^b - 1 bytes. */
#define TA_SIZE_BINS 65

static inline unsigned ta_size_bin(uint64_t bytes)
{
    return bytes ? 64 - (unsigned)__builtin_clzll(bytes) : 0;
}

#define TA_MAX_ARGUMENT_BYTES 4096
#define TA_MPI_LIBRARY_BYTES 256

/* What an application is known by: see lib/application/. Each may be zeros. */
struct ta_identity {
    struct ta_hash place;   /* of its file's real path */
    struct ta_hash content; /* of that file */
    struct ta_hash launch;  /* of the command that started it */
};

/* What does not bear on the placement. Unknown parts are 0 or "". */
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
    bool failed;     /* the run ended with another status than 0 */
    bool by_name;    /* it is for any program with executable's name */
    bool identified; /* it is for the application with this identity */
    bool coupled;    /* its ranks ran different commands */
    struct ta_identity identity;
    char path[1024];          /* of the application, for people */
    uint32_t arguments_check; /* in place of concealed arguments */
};

static inline bool ta_about_is_good(const struct ta_about *about)
{
    return !about->partial && !about->failed;
}

/* Set executable and arguments from a NULL-terminated argv. Arguments that do
 * not fit are cut, and end in a checksum of all. */
void ta_about_set_command(struct ta_about *about, char *const *argv);

struct ta_profile {
    /* 0 only for a pattern that fits many rank counts and was given none. */
    uint32_t ranks;
    struct ta_kind_traffic {
        struct ta_traffic *matrix; /* owned; NULL for none */
        double weight;             /* from 0 to TA_MAX_WEIGHT */
        uint64_t sizes[TA_SIZE_BINS];
    } kind[TA_KINDS];
    struct ta_phases phases; /* their exchanges add up to the kinds' matrices */
    struct ta_rank_loads loads;
    uint32_t *pins; /* owned: ranks that stay on the node Slurm gave them */
    uint32_t pin_count;
    char *pattern; /* owned: the one-line pattern behind it, or NULL */
    struct ta_about about;
};

/* No traffic, and every weight 1. Fill it in with ta_builder_finish(). */
struct ta_profile *ta_profile_create(uint32_t ranks, struct ta_error *err);

/* Accepts NULL. */
void ta_profile_destroy(struct ta_profile *profile);

/* The sum of all kinds by their weights, as a new matrix. */
struct ta_traffic *ta_profile_total(const struct ta_profile *profile,
                                    struct ta_error *err);

/* Fails if a pin is past the ranks, as one of a pattern may turn out to be. */
int ta_profile_check_pins(const struct ta_profile *profile,
                          struct ta_error *err);

/* Set pinned[r] for each of the profile's pins. */
void ta_profile_mark_pins(const struct ta_profile *profile, bool *pinned);

#endif
