/* MPI-IO. Each rank writes its own number, so the file itself then shows who
 * is next to whom, and the expectation is read from there. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/random.h"
#include "tests/recorder/traffic.h"

#define TILE 16

/* The analyser does not know the requests of files. */
/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker) */

static char name[32];

static MPI_File create(MPI_Comm comm)
{
    static int files;
    MPI_File file;

    snprintf(name, sizeof(name), "data.%d", files++);
    memset(out, me + 1, 65536);
    MPI_File_open(comm, name, MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL,
                  &file);
    return file;
}

/* Bytes that nobody wrote are 0, and part no neighbours. */
static void expect_from_content(int passes)
{
    FILE *file = fopen(name, "rb");
    size_t size = file ? fread(in, 1, BUFFER_BYTES, file) : 0;
    int regions = 0;
    int bytes = 0;

    if (!file)
        abort();
    fclose(file);
    for (size_t i = 0; i < size; i++) {
        bytes += in[i] != 0;
        if (in[i] && (!regions || in[regions - 1] != in[i]))
            in[regions++] = in[i];
    }
    for (int i = 1; i < regions; i++) {
        int half = (bytes + 2 * regions - 1) / (2 * regions);

        expect(in[i - 1] - 1, in[i] - 1, passes * half, passes);
        expect(in[i] - 1, in[i - 1] - 1, passes * half, passes);
    }
}

static void finish(MPI_File *file, int passes)
{
    MPI_File_close(file);
    MPI_Pcontrol(0);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Pcontrol(1);
    if (me == 0)
        expect_from_content(passes);
}

/* Fill the view twice over, in three calls that start in the midst of it. */
static void write_through(MPI_Datatype type, int extent)
{
    MPI_File file = create(MPI_COMM_WORLD);
    MPI_Datatype tile = type;
    MPI_Info hints;
    int bytes;

    /* ROMIO would write the holes too, with whatever its buffer held. */
    MPI_Info_create(&hints);
    MPI_Info_set(hints, "romio_ds_write", "disable");
    if (extent) {
        MPI_Type_create_resized(type, 0, extent, &tile);
        MPI_Type_free(&type);
    }
    MPI_Type_commit(&tile);
    MPI_Type_size(tile, &bytes);
    MPI_File_set_view(file, 100, MPI_SHORT, tile, "native", hints);
    MPI_Info_free(&hints);
    MPI_Type_free(&tile);
    MPI_File_write(file, out, 1, MPI_SHORT, MPI_STATUS_IGNORE);
    MPI_File_write(file, out, bytes / 2, MPI_SHORT, MPI_STATUS_IGNORE);
    MPI_File_write_at(file, bytes / 2 + 1, out, bytes / 2 - 1, MPI_SHORT,
                      MPI_STATUS_IGNORE);
    finish(&file, 1);
}

static void array_views(void)
{
    int sizes[3] = {4, 6, 10};
    int part[3] = {2, 6, 5};
    int start[3] = {me % 2 * 2, 0, me / 2 * 5};
    int ways[3] = {MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_NONE,
                   MPI_DISTRIBUTE_CYCLIC};
    int blocks[3] = {MPI_DISTRIBUTE_DFLT_DARG, MPI_DISTRIBUTE_DFLT_DARG, 3};
    int grid[3] = {2, 1, 2};
    MPI_Datatype type;

    for (int i = 0; i < 2; i++) {
        int order = i ? MPI_ORDER_FORTRAN : MPI_ORDER_C;

        MPI_Type_create_subarray(3, sizes, part, start, order, MPI_SHORT,
                                 &type);
        write_through(type, 0);
        MPI_Type_create_darray(RANKS, me, 3, sizes, ways, blocks, grid, order,
                               MPI_SHORT, &type);
        write_through(type, 0);
    }
}

void case_views(void)
{
    int lengths[2] = {1, 3};
    int places[2] = {me * 3 % RANKS, 4 + (me ^ 1) * 3};
    MPI_Aint addresses[2] = {2 * places[0], 2 * places[1]};
    MPI_Datatype parts[2];
    MPI_Datatype type;

    array_views();
    MPI_Type_indexed(2, lengths, places, MPI_SHORT, &type);
    write_through(type, 32);
    MPI_Type_create_hindexed(2, lengths, addresses, MPI_SHORT, &type);
    write_through(type, 40);
    MPI_Type_create_indexed_block(2, 1, places, MPI_SHORT, &type);
    write_through(type, 32);
    MPI_Type_create_hindexed_block(2, 1, addresses, MPI_SHORT, &parts[0]);
    MPI_Type_dup(parts[0], &type);
    MPI_Type_free(&parts[0]);
    write_through(type, 32);
    /* A struct of two kinds of column. */
    MPI_Type_vector(2, 1, RANKS, MPI_SHORT, &parts[0]);
    MPI_Type_contiguous(2, MPI_SHORT, &type);
    MPI_Type_create_hvector(3, 1, 4 * RANKS, type, &parts[1]);
    MPI_Type_free(&type);
    MPI_Type_create_struct(2, (int[]){1, 1},
                           (MPI_Aint[]){2 * me, 16 + 4 * (me ^ 2)}, parts,
                           &type);
    MPI_Type_free(&parts[0]);
    MPI_Type_free(&parts[1]);
    write_through(type, 64);
}

/* No view: explicit offsets, the rank's own pointer, and the shared one. */
void case_offsets(void)
{
    static const int order[] = {0, 2, 1, 0, 2, 1, 3, 2, 3, 0, 1, 3, 3, 2, 0};
    MPI_Comm reversed = reversed_world();
    MPI_File file = create(reversed);
    MPI_Request request;

    for (int i = sizeof(order) / sizeof(*order); i--;) {
        if (order[i] != me)
            continue;
        MPI_File_iwrite_at(file, 1000 * i, out, 250, MPI_INT, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_File_seek(file, 1000 * i, MPI_SEEK_SET);
        MPI_File_read(file, in, 1000, MPI_BYTE, MPI_STATUS_IGNORE);
    }
    finish(&file, 2);

    file = create(reversed);
    MPI_File_write_at_all_begin(file, 512 * (me ^ 1), out, 512, MPI_BYTE);
    MPI_File_write_at_all_end(file, out, MPI_STATUS_IGNORE);
    finish(&file, 1);

    file = create(reversed);
    MPI_File_write_ordered(file, out, 64, MPI_BYTE, MPI_STATUS_IGNORE);
    finish(&file, 1);
}

/* Tile I/O on a square of ranks in shuffled order. Each rank leaves its row of
 * tiles in row.RANK. */
void case_tiles(void)
{
    struct ta_random random = {2013};
    uint32_t tile_of[64];
    int side = 1;
    MPI_Datatype tile;

    while (side * side < ranks && side < 8)
        side++;
    if (side * side != ranks)
        abort();
    for (int r = 0; r < ranks; r++)
        tile_of[r] = r;
    ta_random_shuffle(&random, tile_of, ranks);
    int row = (int)tile_of[me] / side;
    int start[2] = {row * TILE, (int)tile_of[me] % side * TILE};
    MPI_File file = create(MPI_COMM_WORLD);

    MPI_Type_create_subarray(2, (int[]){side * TILE, side * TILE},
                             (int[]){TILE, TILE}, start, MPI_ORDER_C,
                             MPI_DOUBLE, &tile);
    MPI_Type_commit(&tile);
    MPI_File_set_view(file, 0, MPI_DOUBLE, tile, "native", MPI_INFO_NULL);
    MPI_Type_free(&tile);
    MPI_File_write_all(file, out, TILE * TILE, MPI_DOUBLE, MPI_STATUS_IGNORE);
    finish(&file, 1);
    snprintf(name, sizeof(name), "row.%d", me);
    FILE *note = fopen(name, "w");

    if (!note)
        abort();
    fprintf(note, "%d\n", row);
    fclose(note);
}

/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */
