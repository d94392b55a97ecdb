/* recorder.h - the state of a rank that is being recorded.
 *
 * The recorder sends no message and changes no MPI object, so it cannot
 * deadlock the job, even if only some ranks have it. What it cannot count, it
 * notes in the tally's fault, and the profile is then refused. */
#ifndef TA_RECORDER_RECORDER_H
#define TA_RECORDER_RECORDER_H

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>

#include "lib/record/tally.h"

/* Everything that the recorder keeps is guarded by one lock. It is never held
 * while MPI waits, and never taken from inside a guarded call. */
extern struct ta_tally ta_recorder_tally;
void ta_recorder_lock(void);
void ta_recorder_unlock(void);

/* Is the window open? */
bool ta_recorder_counting(void);

/* Is the window open for certain, with no other thread in MPI? Then what the
 * writer's thread never looks at may be used without the lock. */
bool ta_recorder_alone(void);

/* Lock, unless this thread is inside a guarded call or nothing is recorded. */
bool ta_recorder_lock_outside(void);

/* One call by the application. */
struct ta_call {
    struct ta_plan *plan; /* where a persistent call's messages are kept */
};

/* False if the call is only to be passed on: nothing is being recorded, or MPI
 * or another tool is making it on behalf of a call that is already counted. */
bool ta_call_enter(struct ta_call *call);
/* caller is the address that the call returns to. */
void ta_call_leave(const void *caller);

/* These take the lock themselves, and may be called more than once. */
void ta_recorder_start(void);
void ta_recorder_control(int level);
void ta_recorder_save(void);
void ta_recorder_finish(void);
void ta_recorder_stop(void);

/* The key of an MPI handle in a table. */
#define TA_KEY(handle) ((uint64_t)(uintptr_t)(handle))

/* A type need not be valid if count is 0. */
uint64_t ta_bytes_of(MPI_Count count, MPI_Datatype type);

#endif
