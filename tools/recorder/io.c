#include "tools/recorder/io.h"

#include <stdlib.h>
#include <string.h>

#include "lib/record/dump.h"
#include "tools/recorder/comm.h"
#include "tools/recorder/layout.h"
#include "tools/recorder/messages.h"

struct open_file {
    struct ta_extents *extents[TA_DIRECTIONS]; /* either may be NULL */
    uint32_t neighbours[2]; /* by rank, as ranks of the world */
    int64_t displacement;
    int64_t etype_bytes;
    struct ta_layout view; /* no pieces: all bytes from the displacement on */
    bool unknown_view;
};

static struct ta_table files;
static uint64_t accessed_bytes;
static struct ta_tally *const tally = &ta_recorder_tally;

/* A key that all members of the group work out alike, without a message. */
static uint64_t key_of(struct ta_ranks *group, const char *name,
                       enum ta_direction direction)
{
    uint64_t parts[] = {ta_dump_hash(name, strlen(name)), direction,
                        group->size, ta_world_rank(group, 0),
                        ta_world_rank(group, group->size - 1)};

    return ta_dump_hash(parts, sizeof(parts));
}

void ta_io_open(MPI_File handle, MPI_Comm opener, const char *name)
{
    struct ta_comm *comm = ta_comm_find(opener);
    struct ta_comm *world = ta_comm_find(MPI_COMM_WORLD);

    tally->uses_mpi_io = true;
    /* A rank that has a file to itself exchanges nothing for it. */
    if (!comm || !world || comm->local.size == 1 ||
        comm->local.size > world->local.size)
        return;
    struct open_file *file =
        ta_table_add(&files, TA_KEY(handle), sizeof(*file), &tally->fault);

    if (!file)
        return;
    file->etype_bytes = 1;
    file->neighbours[0] = ta_world_rank(&comm->local, comm->rank - 1);
    file->neighbours[1] = ta_world_rank(&comm->local, comm->rank + 1);
    for (unsigned d = 0; d < TA_DIRECTIONS; d++)
        file->extents[d] = ta_tally_file(tally, key_of(&comm->local, name, d),
                                         comm->local.size);
}

void ta_io_forget(const MPI_File *handle)
{
    ta_recorder_lock();
    struct open_file *file =
        handle ? ta_table_remove(&files, TA_KEY(*handle)) : NULL;

    if (file)
        ta_layout_clear(&file->view);
    free(file);
    ta_recorder_unlock();
}

void ta_io_view(MPI_File handle, MPI_Offset displacement, MPI_Datatype etype,
                MPI_Datatype filetype)
{
    struct open_file *file = ta_table_find(&files, TA_KEY(handle));

    if (!file)
        return;
    struct ta_layout *view = &file->view;

    ta_layout_clear(view);
    file->displacement = displacement;
    file->etype_bytes = (int64_t)ta_bytes_of(1, etype);
    file->unknown_view = ta_layout_read(view, filetype) || !view->count;
    if (file->unknown_view) {
        ta_layout_clear(view);
    } else if (view->count == 1 && view->size == view->extent) {
        file->displacement += view->pieces[0].offset;
        ta_layout_clear(view);
    }
}

MPI_Offset ta_io_position(MPI_File handle)
{
    MPI_Offset position = -1;

    ta_recorder_lock();
    bool known = ta_table_find(&files, TA_KEY(handle)) != NULL;

    ta_recorder_unlock();
    return known && !PMPI_File_get_position(handle, &position) ? position : -1;
}

/* The piece that holds a byte of the view's data. */
static size_t piece_at(const struct ta_layout *view, int64_t byte)
{
    size_t low = 0;

    for (size_t high = view->count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;

        if (view->pieces[middle].before <= byte)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static void note(struct ta_extents *extents, int64_t offset, int64_t length)
{
    if (offset < 0)
        extents->cut = 0;
    ta_tally_access(tally, extents, (uint64_t)offset, (uint64_t)length);
}

/* The view's layout repeats through the file, an extent apart. */
static void walk_view(const struct open_file *file, struct ta_extents *extents,
                      int64_t start, int64_t left)
{
    const struct ta_layout *view = &file->view;
    int64_t tile = file->displacement + start / view->size * view->extent;
    size_t i = piece_at(view, start % view->size);
    int64_t into = start % view->size - view->pieces[i].before;

    for (; left > 0; into = 0) {
        int64_t length = view->pieces[i].length - into;

        note(extents, tile + view->pieces[i].offset + into,
             length < left ? length : left);
        left -= length;
        if (++i == view->count) {
            i = 0;
            tile += view->extent;
        }
    }
}

void ta_io_unordered(MPI_Count count, MPI_Datatype type)
{
    if (ta_recorder_counting())
        accessed_bytes += ta_bytes_of(count, type);
}

uint64_t ta_io_bytes(void)
{
    return accessed_bytes;
}

void ta_io_access(MPI_File handle, enum ta_direction direction,
                  MPI_Offset offset, MPI_Count count, MPI_Datatype type)
{
    const struct open_file *file = ta_table_find(&files, TA_KEY(handle));
    struct ta_extents *extents = file ? file->extents[direction] : NULL;
    int64_t bytes = (int64_t)ta_bytes_of(count, type);

    ta_io_unordered(count, type);
    if (!extents || !bytes || !ta_recorder_counting())
        return;
    if (file->unknown_view || offset < 0 || file->displacement < 0)
        extents->cut = 0;
    else if (file->view.count)
        walk_view(file, extents, offset * file->etype_bytes, bytes);
    else
        note(extents, file->displacement + offset * file->etype_bytes, bytes);
}

void ta_io_ordered(MPI_File handle, MPI_Count count, MPI_Datatype type)
{
    const struct open_file *file = ta_table_find(&files, TA_KEY(handle));
    uint64_t bytes = ta_bytes_of(count, type);

    ta_io_unordered(count, type);
    for (size_t i = 0; file && bytes && i < 2; i++)
        ta_count(NULL, NULL, file->neighbours[i], TA_CHANNEL_ORDERED,
                 (bytes + 1) / 2);
}
