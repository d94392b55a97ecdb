/* io.h - which bytes of each shared file this rank reads and writes.
 * Callers hold the lock, except as noted. */
#ifndef TA_RECORDER_IO_H
#define TA_RECORDER_IO_H

#include "tools/recorder/recorder.h"

enum ta_direction {
    TA_READ,
    TA_WRITE,
    TA_DIRECTIONS,
};

void ta_io_open(MPI_File handle, MPI_Comm opener, const char *name);
void ta_io_view(MPI_File handle, MPI_Offset displacement, MPI_Datatype etype,
                MPI_Datatype filetype);

/* offset counts elementary types in the view, as MPI's offsets do. */
void ta_io_access(MPI_File handle, enum ta_direction direction,
                  MPI_Offset offset, MPI_Count count, MPI_Datatype type);

/* An access at the shared pointer, where ranks follow each other in order. */
void ta_io_ordered(MPI_File handle, MPI_Count count, MPI_Datatype type);

/* One in no known order, which adds only to the rank's bytes. */
void ta_io_unordered(MPI_Count count, MPI_Datatype type);

/* All that the rank has read and written through MPI. */
uint64_t ta_io_bytes(void);

/* These two take the lock themselves. The position is that of the rank's own
 * file pointer, or -1. */
MPI_Offset ta_io_position(MPI_File handle);
void ta_io_forget(const MPI_File *handle);

#endif
