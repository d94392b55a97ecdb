#include "tools/recorder/comm.h"

#include <stdlib.h>

#include "lib/base/alloc.h"

static struct ta_table comms;
static struct ta_table windows;
static struct ta_error *const fault = &ta_recorder_tally.fault;

static void clear_group(struct ta_group *group)
{
    if (group->handle != MPI_GROUP_NULL)
        PMPI_Group_free(&group->handle);
    ta_table_clear(&group->peers, NULL);
}

struct ta_comm *ta_comm_find(MPI_Comm handle)
{
    struct ta_comm *comm = ta_table_find(&comms, TA_KEY(handle));
    int inter = 0;

    if (comm)
        return comm;
    comm = ta_table_add(&comms, TA_KEY(handle), sizeof(*comm), fault);
    if (!comm)
        return NULL;
    comm->local.handle = comm->remote.handle = MPI_GROUP_NULL;
    PMPI_Comm_rank(handle, &comm->rank);
    PMPI_Comm_size(handle, &comm->local.size);
    if (handle != MPI_COMM_WORLD)
        PMPI_Comm_group(handle, &comm->local.handle);
    PMPI_Comm_test_inter(handle, &inter);
    comm->inter = inter;
    if (inter) {
        PMPI_Comm_remote_size(handle, &comm->remote.size);
        PMPI_Comm_remote_group(handle, &comm->remote.handle);
    }
    return comm;
}

void ta_comm_forget(const MPI_Comm *handle)
{
    if (!handle || !ta_recorder_lock_outside())
        return;
    struct ta_comm *comm = ta_table_remove(&comms, TA_KEY(*handle));

    if (comm) {
        clear_group(&comm->local);
        clear_group(&comm->remote);
        free(comm->neighbours);
        free(comm);
    }
    ta_recorder_unlock();
}

struct ta_group *ta_window_find(MPI_Win handle)
{
    struct ta_group *group = ta_table_find(&windows, TA_KEY(handle));

    if (group)
        return group;
    group = ta_table_add(&windows, TA_KEY(handle), sizeof(*group), fault);
    if (group) {
        PMPI_Win_get_group(handle, &group->handle);
        PMPI_Group_size(group->handle, &group->size);
    }
    return group;
}

void ta_window_forget(const MPI_Win *handle)
{
    ta_recorder_lock();
    struct ta_group *group =
        handle ? ta_table_remove(&windows, TA_KEY(*handle)) : NULL;

    if (group)
        clear_group(group);
    free(group);
    ta_recorder_unlock();
}

static int world_rank(MPI_Group group, int rank)
{
    MPI_Group world;
    int translated = MPI_UNDEFINED;

    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    PMPI_Group_translate_ranks(group, 1, &rank, world, &translated);
    PMPI_Group_free(&world);
    return translated;
}

struct ta_peer *ta_group_peer(struct ta_group *group, int rank)
{
    static struct ta_peer outside = {.rank = TA_OUTSIDE};

    if (rank < 0 || rank >= group->size)
        return NULL;
    if (group->handle == MPI_GROUP_NULL)
        return ta_tally_peer(&ta_recorder_tally, rank);
    struct ta_peer *peer = ta_table_find(&group->peers, rank);

    if (peer)
        return peer;
    int translated = world_rank(group->handle, rank);

    peer = translated < 0 ? &outside
                          : ta_tally_peer(&ta_recorder_tally, translated);
    return peer && !ta_table_put(&group->peers, rank, peer, fault) ? peer
                                                                   : NULL;
}

int ta_comm_find_neighbours(struct ta_comm *comm, MPI_Comm handle)
{
    int topology = MPI_UNDEFINED;
    int sources = 0;
    int count = 0;
    int weighted = 0;

    if (comm->neighbours)
        return 0;
    PMPI_Topo_test(handle, &topology);
    if (topology == MPI_CART) {
        PMPI_Cartdim_get(handle, &count);
        count *= 2;
    } else if (topology == MPI_GRAPH) {
        PMPI_Graph_neighbors_count(handle, comm->rank, &count);
    } else if (topology == MPI_DIST_GRAPH) {
        PMPI_Dist_graph_neighbors_count(handle, &sources, &count, &weighted);
    }
    /* A distributed graph also gives its sources, and weights for both. */
    int *list = ta_alloc(2 * ((size_t)count + sources) + 1, sizeof(int), fault);

    if (!list)
        return -1;
    for (int i = 0; topology == MPI_CART && i < count; i += 2)
        PMPI_Cart_shift(handle, i / 2, 1, &list[i], &list[i + 1]);
    if (topology == MPI_GRAPH)
        PMPI_Graph_neighbors(handle, comm->rank, count, list);
    if (topology == MPI_DIST_GRAPH)
        PMPI_Dist_graph_neighbors(handle, sources, list + 2 * count,
                                  list + 2 * count + sources, count, list,
                                  list + count);
    comm->neighbours = list;
    comm->neighbour_count = count;
    return 0;
}
