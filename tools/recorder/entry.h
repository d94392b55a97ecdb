/* entry.h - the preloaded library, which belongs to no MPI.
 *
 * It exports no MPI name, so weak references and dlsym() find exactly what they
 * would find without it. Whenever an MPI library has been loaded, it loads the
 * wrappers that were built for that ABI, and makes the library's own symbols
 * stand for them. Other PMPI tools thus lie above the recorder, in whatever
 * order they are preloaded.
 *
 * Both MPI_X and PMPI_X are redirected, because the Fortran bindings of Open
 * MPI and MPICH all end in one or the other, with their handles and constants
 * already converted. */
#ifndef TA_RECORDER_ENTRY_H
#define TA_RECORDER_ENTRY_H

#include <stdbool.h>
#include <stddef.h>

#define TA_EXPORT __attribute__((visibility("default")))

typedef void (*ta_function)(void);

/* The wrappers export an array ta_entries of these, and ta_entry_count. */
struct ta_entry {
    const char *symbol;
    ta_function wrapper;
    ta_function *real; /* where the wrapper looks for the library's function */
};

/* Is this thread inside a wrapper? It lives here because only a library that is
 * loaded at the start can count on thread storage that takes no call to reach.
 */
extern TA_EXPORT _Thread_local bool ta_entry_guarded
    __attribute__((tls_model("initial-exec")));

/* Has every call been redirected? Counts of only some would mislead. */
extern TA_EXPORT bool ta_entry_complete;

#endif
