/* layout.h - the bytes that a datatype covers, as a list of pieces. */
#ifndef TA_RECORDER_LAYOUT_H
#define TA_RECORDER_LAYOUT_H

#include <mpi.h>
#include <stddef.h>
#include <stdint.h>

#define TA_MAX_LAYOUT_PIECES 1048576

/* Pieces are in the order of the type's data, and those that touch are one. */
struct ta_layout {
    struct ta_piece {
        int64_t offset;
        int64_t length;
        int64_t before; /* the length of all earlier pieces */
    } * pieces;
    size_t count;
    size_t capacity;
    int64_t size;
    int64_t extent;
};

/* Fill a layout that is all zeros. It fails on a type with too many pieces or
 * an unknown constructor. Clear it in either case. */
int ta_layout_read(struct ta_layout *layout, MPI_Datatype type);

void ta_layout_clear(struct ta_layout *layout);

#endif
