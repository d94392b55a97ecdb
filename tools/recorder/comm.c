#include "tools/recorder/comm.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"

/* A group up to this size may be a node's, which tells even if it is unused. */
#define MOST_NODE_RANKS 512

static struct ta_table comms;
static struct ta_table windows;
static struct ta_tally *const tally = &ta_recorder_tally;
static struct ta_error *const fault = &ta_recorder_tally.fault;

static void clear_ranks(struct ta_ranks *ranks)
{
    if (ranks->handle != MPI_GROUP_NULL)
        PMPI_Group_free(&ranks->handle);
    ta_table_clear(&ranks->in_world, free);
}

/* False if any of them is outside the world. */
static bool translate(const struct ta_ranks *ranks, int count, const int *own,
                      uint32_t *in_world)
{
    MPI_Group world;
    bool inside = true;

    if (ranks->handle == MPI_GROUP_NULL) {
        memcpy(in_world, own, (size_t)count * sizeof(*own));
        return true;
    }
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    PMPI_Group_translate_ranks(ranks->handle, count, own, world,
                               (int *)in_world);
    PMPI_Group_free(&world);
    for (int i = 0; i < count; i++)
        inside &= (int)in_world[i] >= 0;
    return inside;
}

uint32_t ta_world_rank(struct ta_ranks *ranks, int rank)
{
    if (rank < 0 || rank >= ranks->size)
        return TA_NOBODY;
    if (ranks->handle == MPI_GROUP_NULL)
        return (uint32_t)rank;
    uint32_t *known = ta_table_find(&ranks->in_world, rank);

    if (known)
        return *known;
    known = ta_table_add(&ranks->in_world, rank, sizeof(*known), fault);
    if (known && !translate(ranks, 1, &rank, known))
        *known = TA_OUTSIDE;
    return known ? *known : TA_NOBODY;
}

static struct ta_group *hold_group(const struct ta_comm *comm)
{
    const struct ta_ranks *ranks = &comm->local;
    struct ta_group_view view = {.size = (uint32_t)ranks->size,
                                 .follows_nodes = comm->follows_nodes};
    int sampled[TA_GROUP_SAMPLE];

    for (uint32_t i = 0; i < TA_GROUP_SAMPLE; i++)
        sampled[i] = (int)ta_group_sample_at(view.size, i);
    if (!translate(ranks, TA_GROUP_SAMPLE, sampled, view.sample))
        return NULL;
    if (comm->rank != 0)
        return ta_tally_group(tally, &view);
    int *all = ta_alloc(view.size, sizeof(*all), fault);
    uint32_t *member = ta_alloc(view.size, sizeof(*member), fault);
    struct ta_group *group = NULL;

    for (int i = 0; all && i < ranks->size; i++)
        all[i] = i;
    view.member = member;
    if (all && member && translate(ranks, ranks->size, all, member))
        group = ta_tally_group(tally, &view);
    free(all);
    free(member);
    return group;
}

static void describe(struct ta_comm *comm, MPI_Comm handle)
{
    int world_size = 0;
    int inter = 0;

    comm->described = true;
    PMPI_Comm_size(MPI_COMM_WORLD, &world_size);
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
    if (!comm->group && comm->local.size > 1 && comm->local.size <= world_size)
        comm->group = hold_group(comm);
    comm->has_all_ranks = comm->group && comm->local.size == world_size;
}

static struct ta_comm *add_comm(MPI_Comm handle)
{
    struct ta_comm *comm =
        ta_table_add(&comms, TA_KEY(handle), sizeof(*comm), fault);

    if (comm)
        comm->local.handle = comm->remote.handle = MPI_GROUP_NULL;
    return comm;
}

struct ta_comm *ta_comm_find(MPI_Comm handle)
{
    struct ta_comm *comm = ta_table_find(&comms, TA_KEY(handle));

    if (!comm)
        comm = add_comm(handle);
    if (comm && !comm->described)
        describe(comm, handle);
    return comm;
}

const struct ta_comm *ta_comm_peek(MPI_Comm handle)
{
    return ta_table_find(&comms, TA_KEY(handle));
}

static void drop_comm(MPI_Comm handle)
{
    struct ta_comm *comm = ta_table_remove(&comms, TA_KEY(handle));

    if (!comm)
        return;
    ta_group_release(comm->group);
    clear_ranks(&comm->local);
    clear_ranks(&comm->remote);
    free(comm->neighbours);
    free(comm);
}

void ta_comm_derive(MPI_Comm parent, MPI_Comm child, enum ta_descent descent)
{
    const struct ta_comm *from = descent == TA_DESCENT_COPY
                                     ? ta_comm_find(parent)
                                     : ta_table_find(&comms, TA_KEY(parent));
    int size = 0;

    if (child == MPI_COMM_NULL)
        return;
    drop_comm(child);
    struct ta_comm *comm = add_comm(child);

    if (!comm)
        return;
    tally->splits_by_node |= descent == TA_DESCENT_BY_NODE;
    comm->follows_nodes =
        descent == TA_DESCENT_BY_NODE || (from && from->follows_nodes);
    if (descent == TA_DESCENT_COPY)
        comm->group = ta_group_share(from ? from->group : NULL);
    else if (!PMPI_Comm_size(child, &size) && size <= MOST_NODE_RANKS)
        describe(comm, child);
}

void ta_comm_forget(const MPI_Comm *handle)
{
    if (handle && ta_recorder_lock_outside()) {
        drop_comm(*handle);
        ta_recorder_unlock();
    }
}

struct ta_window *ta_window_find(MPI_Win handle)
{
    struct ta_window *window = ta_table_find(&windows, TA_KEY(handle));

    if (window)
        return window;
    window = ta_table_add(&windows, TA_KEY(handle), sizeof(*window), fault);
    if (window) {
        PMPI_Win_get_group(handle, &window->ranks.handle);
        PMPI_Group_size(window->ranks.handle, &window->ranks.size);
    }
    return window;
}

void ta_window_derive(MPI_Comm parent, MPI_Win child, bool shared)
{
    const struct ta_comm *comm = ta_comm_find(parent);
    struct ta_window *window = ta_window_find(child);

    if (!comm || !window || !comm->group)
        return;
    window->group = ta_group_share(comm->group);
    window->group->uses |= TA_USE_WINDOW;
    tally->shares_window |= shared;
}

void ta_window_forget(const MPI_Win *handle)
{
    ta_recorder_lock();
    struct ta_window *window =
        handle ? ta_table_remove(&windows, TA_KEY(*handle)) : NULL;

    if (window) {
        ta_group_release(window->group);
        clear_ranks(&window->ranks);
    }
    free(window);
    ta_recorder_unlock();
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
