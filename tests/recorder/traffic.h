/* traffic.h - MPI programs with known traffic, for the recorder's tests.
 * `traffic CASE` runs one, and writes what it should record to expected.RANK
 * as lines of "FROM TO BYTES MESSAGES". */
#ifndef TA_TEST_TRAFFIC_H
#define TA_TEST_TRAFFIC_H

#include <mpi.h>
#include <stdint.h>

#define BUFFER_BYTES 4194304
/* What most cases need. */
#define RANKS 4

extern int me;
extern int ranks;
extern int next;
extern int previous;
extern const char *argument; /* the word after CASE, or "" */
extern char out[BUFFER_BYTES];
extern char in[BUFFER_BYTES];

/* Ranks are the world's. */
void expect(int from, int to, int64_t bytes, int64_t messages);

/* Send bytes to the next rank while receiving from the previous. */
void shift(int bytes);

/* The world's ranks from the last to the first. */
MPI_Comm reversed_world(void);

/* Rank 0 on one side, and the rest on the other. */
MPI_Comm lopsided_intercomm(void);

void case_modes(void);
void case_persistent(void);
void case_types(void);
void case_communicators(void);
void case_threads(void);
void case_mpi4(void);
void case_one_sided(void);

void case_rooted(void);
void case_unrooted(void);
void case_across(void);
void case_neighbours(void);
void case_collective(void);

void case_phases(void);
void case_lines(void);
void case_turns(void);
void case_copies(void);
void case_dense(void);
void case_loads(void);
void case_nodes(void);

void case_views(void);
void case_layouts(void);
void case_offsets(void);
void case_tiles(void);

void case_window(void);
void case_idle(void);
void case_hang(void);
void case_leave(void);

#endif
