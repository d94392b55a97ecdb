/* Across an intercommunicator, data that is combined or repeated passes
 * through rank 0 of each group, and other data goes straight to its owner. */
#include "tools/recorder/collectives.h"

#include "lib/record/collective.h"
#include "tools/recorder/comm.h"
#include "tools/recorder/messages.h"

struct scene {
    struct ta_call *call;
    struct ta_comm *comm;
    struct ta_member self; /* in its own group */
};

static void send_local(void *context, uint32_t to, uint64_t bytes,
                       uint64_t messages)
{
    struct scene *scene = context;

    ta_count(scene->call, ta_group_peer(&scene->comm->local, (int)to),
             TA_CHANNEL_COLLECTIVE, bytes, messages);
}

static bool set_scene(struct scene *scene, struct ta_call *call,
                      MPI_Comm handle)
{
    struct ta_comm *comm = ta_comm_find(handle);

    if (comm)
        *scene = (struct scene){
            call, comm, {comm->rank, comm->local.size, send_local, scene}};
    return comm != NULL;
}

/* One message, to a rank as the call itself would name it. */
static void send_to(struct scene *scene, int to, uint64_t bytes)
{
    struct ta_comm *comm = scene->comm;

    if (bytes && (comm->inter || to != comm->rank))
        ta_count(scene->call, ta_group_peer(ta_comm_targets(comm), to),
                 TA_CHANNEL_COLLECTIVE, bytes, 1);
}

static bool is_root(const struct scene *scene, int root)
{
    return root == (scene->comm->inter ? MPI_ROOT : scene->comm->rank);
}

/* Is this a rank that a root exchanges data with? */
static bool is_leaf(const struct scene *scene, int root)
{
    return root >= 0 && !is_root(scene, root);
}

static uint64_t bytes_of(const struct ta_data *data)
{
    return ta_bytes_of(data->count, data->type);
}

static struct ta_blocks blocks_of(const struct ta_data *data)
{
    return (struct ta_blocks){bytes_of(data), data->counts, data->count_bytes};
}

/* Block i goes to ranks[i], or to rank i if there is no list. */
static void send_each(struct scene *scene, const struct ta_data *data,
                      const int *ranks, int count)
{
    struct ta_blocks blocks = blocks_of(data);

    if (data->types)
        blocks.unit_bytes = 1;
    for (int i = 0; i < count; i++) {
        int to = ranks ? ranks[i] : i;
        uint64_t bytes = to < 0 ? 0 : ta_blocks_bytes(&blocks, i);

        if (data->types)
            bytes = ta_bytes_of((MPI_Count)bytes, data->types[i]);
        send_to(scene, to, bytes);
    }
}

static void send_to_all(struct scene *scene, const struct ta_data *data)
{
    send_each(scene, data, NULL, ta_comm_targets(scene->comm)->size);
}

static void reduce_across(struct scene *scene, int to, uint64_t bytes)
{
    ta_collective_reduce(&scene->self, 0, bytes);
    if (scene->comm->rank == 0)
        send_to(scene, to, bytes);
}

void ta_count_barrier(struct ta_call *call, MPI_Comm handle)
{
    struct scene scene;

    if (!set_scene(&scene, call, handle))
        return;
    ta_collective_barrier(&scene.self);
    if (scene.comm->inter && scene.comm->rank == 0)
        ta_count(call, ta_group_peer(&scene.comm->remote, 0),
                 TA_CHANNEL_COLLECTIVE, 0, 1);
}

void ta_count_bcast(struct ta_call *call, MPI_Comm handle, int root,
                    const struct ta_data *data)
{
    struct scene scene;

    if (!set_scene(&scene, call, handle))
        return;
    if (root >= 0)
        ta_collective_bcast(&scene.self, scene.comm->inter ? 0 : root,
                            bytes_of(data));
    else if (root == MPI_ROOT)
        send_to(&scene, 0, bytes_of(data));
}

void ta_count_reduce(struct ta_call *call, MPI_Comm handle, int root,
                     const struct ta_data *data)
{
    struct scene scene;

    if (!set_scene(&scene, call, handle) || !is_leaf(&scene, root))
        return;
    if (scene.comm->inter)
        reduce_across(&scene, root, bytes_of(data));
    else
        ta_collective_reduce(&scene.self, root, bytes_of(data));
}

void ta_count_allreduce(struct ta_call *call, MPI_Comm handle,
                        const struct ta_data *data)
{
    struct scene scene;

    if (!set_scene(&scene, call, handle))
        return;
    if (scene.comm->inter) {
        reduce_across(&scene, 0, bytes_of(data));
        ta_collective_bcast(&scene.self, 0, bytes_of(data));
    } else {
        ta_collective_allreduce(&scene.self, bytes_of(data));
    }
}

void ta_count_scan(struct ta_call *call, MPI_Comm handle,
                   const struct ta_data *data)
{
    struct scene scene;

    if (set_scene(&scene, call, handle))
        ta_collective_scan(&scene.self, bytes_of(data));
}

void ta_count_reduce_scatter(struct ta_call *call, MPI_Comm handle,
                             const struct ta_data *received)
{
    struct ta_blocks blocks = blocks_of(received);
    struct scene scene;

    if (!set_scene(&scene, call, handle))
        return;
    if (!scene.comm->inter) {
        ta_collective_reduce_scatter(&scene.self, &blocks);
        return;
    }
    reduce_across(&scene, 0, ta_blocks_total(&blocks, scene.self.size));
    if (scene.comm->rank == 0)
        ta_collective_direct(&scene.self, &blocks);
}

void ta_count_gather(struct ta_call *call, MPI_Comm handle, int root,
                     const struct ta_data *sent)
{
    struct scene scene;

    if (!set_scene(&scene, call, handle) || !is_leaf(&scene, root))
        return;
    if (scene.comm->inter)
        send_to(&scene, root, bytes_of(sent));
    else
        ta_collective_gather(&scene.self, root, bytes_of(sent));
}

void ta_count_gatherv(struct ta_call *call, MPI_Comm handle, int root,
                      const struct ta_data *sent)
{
    struct scene scene;

    if (set_scene(&scene, call, handle) && is_leaf(&scene, root))
        send_to(&scene, root, bytes_of(sent));
}

void ta_count_scatter(struct ta_call *call, MPI_Comm handle, int root,
                      const struct ta_data *sent,
                      const struct ta_data *received)
{
    struct scene scene;

    if (!set_scene(&scene, call, handle))
        return;
    if (!scene.comm->inter)
        ta_collective_scatter(
            &scene.self, root,
            bytes_of(is_root(&scene, root) ? sent : received));
    else if (is_root(&scene, root))
        send_to_all(&scene, sent);
}

void ta_count_scatterv(struct ta_call *call, MPI_Comm handle, int root,
                       const struct ta_data *sent)
{
    struct scene scene;

    if (set_scene(&scene, call, handle) && is_root(&scene, root))
        send_to_all(&scene, sent);
}

void ta_count_allgather(struct ta_call *call, MPI_Comm handle,
                        const struct ta_data *sent,
                        const struct ta_data *received)
{
    struct ta_blocks blocks = blocks_of(received);
    struct scene scene;

    if (!set_scene(&scene, call, handle))
        return;
    if (scene.comm->inter) {
        send_to(&scene, 0, bytes_of(sent));
        ta_collective_bcast(&scene.self, 0,
                            ta_blocks_total(&blocks, scene.comm->remote.size));
    } else {
        ta_collective_allgather(&scene.self, &blocks);
    }
}

void ta_count_alltoall(struct ta_call *call, MPI_Comm handle,
                       const struct ta_data *sent)
{
    struct scene scene;

    if (!set_scene(&scene, call, handle))
        return;
    if (scene.comm->inter || sent->counts)
        send_to_all(&scene, sent);
    else
        ta_collective_alltoall(&scene.self, bytes_of(sent));
}

void ta_count_neighbours(struct ta_call *call, MPI_Comm handle,
                         const struct ta_data *sent)
{
    struct scene scene;

    if (set_scene(&scene, call, handle) &&
        !ta_comm_find_neighbours(scene.comm, handle) &&
        scene.comm->neighbour_count)
        send_each(&scene, sent, scene.comm->neighbours,
                  scene.comm->neighbour_count);
}
