/* linkage.h - which MPI a program links, if any. */
#ifndef TA_MPI_LINKAGE_H
#define TA_MPI_LINKAGE_H

#include <limits.h>
#include <stdbool.h>

#include "lib/base/error.h"

enum ta_linkage {
    TA_LINKAGE_NONE,      /* dynamic and without MPI, though it may load one */
    TA_LINKAGE_OPENMPI,   /* Open MPI 3 to 5 */
    TA_LINKAGE_MPICH,     /* MPICH, or a library that keeps its ABI */
    TA_LINKAGE_OTHER_MPI, /* an MPI with some other ABI */
    TA_LINKAGE_STATIC,    /* loads no shared library */
    TA_LINKAGE_FOREIGN, /* of another word size, or not on the GNU C library */
    TA_LINKAGE_SCRIPT,  /* no binary */
};

/* "openmpi" or "mpich", as in the names of what is built for each; else NULL.
 */
const char *ta_linkage_name(enum ta_linkage linkage);

/* Does the library itself define and export the symbol? */
typedef bool ta_defines_fn(const void *library, const char *symbol);

/* Judge a shared library by its symbols. Its name says nothing: Open MPI, Intel
 * MPI and others all install a libmpi.so. */
enum ta_linkage ta_linkage_of_library(ta_defines_fn *defines,
                                      const void *library);

/* Judge the program at path by all the libraries that it would load in this
 * environment. Its dynamic loader lists them; the program does not run. */
int ta_linkage_of_program(const char *path, enum ta_linkage *linkage,
                          struct ta_error *err);

/* Likewise, whether it links Cray's PMI, as programs built with Cray MPICH do.
 * False for a script or a static program. */
int ta_linkage_uses_cray_pmi(const char *path, bool *uses,
                             struct ta_error *err);

/* Does the program itself call MPI_Comm_spawn, from C or Fortran? */
bool ta_linkage_spawns(const char *path);

/* Find the executable file that execvp() would run, or fail with
 * TA_ENOTFOUND. */
int ta_linkage_find_program(const char *name, char path[PATH_MAX],
                            struct ta_error *err);

#endif
