/* entry.h - the preloaded library, which belongs to no MPI.
 *
 * It exports each call as both MPI_X and PMPI_X, because the Fortran bindings
 * of Open MPI and MPICH all end in one or the other, with their handles and
 * constants already converted. At the first call it sees which MPI the program
 * has loaded, and loads the wrappers that were built for that one. So it is
 * harmless in shells and launchers, and a mismatch cannot arise.
 *
 * Arguments pass through as machine words. That holds for the integers and
 * pointers that these calls take, on every 64-bit Linux ABI. */
#ifndef TA_RECORDER_ENTRY_H
#define TA_RECORDER_ENTRY_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define TA_EXPORT __attribute__((visibility("default")))

typedef void (*ta_function)(void);

struct ta_entry {
    const char *symbol;
    const char *wrapper_symbol;
    _Atomic(ta_function) real;    /* the definition that this one hides */
    _Atomic(ta_function) wrapper; /* set before real; NULL if not recording */
};

/* Is this thread inside a wrapper? It lives here because only a library that is
 * loaded at the start can count on thread storage that takes no call to reach.
 */
extern TA_EXPORT _Thread_local bool ta_entry_guarded
    __attribute__((tls_model("initial-exec")));

/* Fill in entry and return real, which is NULL if no library has it. */
ta_function ta_entry_resolve(struct ta_entry *entry);

/* Complain of a call that no library has, and return an MPI error code. */
int ta_entry_absent(const struct ta_entry *entry);

static inline ta_function ta_entry_real(struct ta_entry *entry)
{
    ta_function real = atomic_load_explicit(&entry->real, memory_order_acquire);

    return real ? real : ta_entry_resolve(entry);
}

static inline ta_function ta_entry_wrapper(struct ta_entry *entry)
{
    return atomic_load_explicit(&entry->wrapper, memory_order_relaxed);
}

#endif
