/* Across an intercommunicator, data that is combined or repeated passes
 * through rank 0 of each group, and other data goes straight to its owner. */
#include "tools/recorder/collectives.h"

#include "tools/recorder/comm.h"
#include "tools/recorder/messages.h"

/* An Alltoallv is dense with more than FEW_BLOCKS that are not empty, if they
 * go to half of the members or are more than MANY_BLOCKS. */
#define FEW_BLOCKS 64
#define MANY_BLOCKS 1024
/* A block of a dense one stays a message if it is this many times the mean. */
#define OUTSIZE 4

struct scene {
    struct ta_call *call;
    struct ta_comm *comm;
    struct ta_group *group;
};

static bool set_scene(struct scene *scene, struct ta_call *call,
                      MPI_Comm handle, uint32_t use)
{
    struct ta_comm *comm = ta_comm_find(handle);

    if (!comm)
        return false;
    *scene = (struct scene){call, comm, comm->group};
    if (comm->group)
        comm->group->uses |= use;
    return true;
}

/* One call by the rank's own group. */
static void call_group(struct scene *scene, enum ta_operation operation,
                       int root, uint64_t bytes)
{
    if (!bytes && operation != TA_OP_BARRIER)
        return;
    if (scene->group)
        ta_count_call(scene->call, scene->group, operation, (uint32_t)root,
                      bytes);
    else if (scene->comm->local.size > 1)
        ta_count(scene->call, NULL, TA_OUTSIDE, TA_CHANNEL_COLLECTIVE, bytes);
}

/* One message, to a rank as the call itself would name it. */
static void send_to(struct scene *scene, int to, uint64_t bytes)
{
    struct ta_comm *comm = scene->comm;

    if (bytes && (comm->inter || to != comm->rank))
        ta_count(scene->call, scene->group,
                 ta_world_rank(ta_comm_targets(comm), to),
                 TA_CHANNEL_COLLECTIVE, bytes);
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

/* unit is bytes_of(data). */
static uint64_t block_bytes(const struct ta_data *data, uint64_t unit, int i)
{
    if (!data->counts)
        return unit;
    MPI_Count count = data->count_bytes == sizeof(int)
                          ? ((const int *)data->counts)[i]
                          : ((const MPI_Count *)data->counts)[i];

    if (data->types)
        return ta_bytes_of(count, data->types[i]);
    return count > 0 ? (uint64_t)count * unit : 0;
}

static uint64_t total_bytes(const struct ta_data *data, int blocks)
{
    uint64_t unit = bytes_of(data);
    uint64_t total = 0;

    if (!data->counts)
        return unit * (uint64_t)blocks;
    for (int i = 0; i < blocks; i++)
        total += block_bytes(data, unit, i);
    return total;
}

static uint64_t mean_block(const struct scene *scene,
                           const struct ta_data *data)
{
    uint64_t blocks = (uint64_t)scene->comm->local.size;

    return (total_bytes(data, (int)blocks) + blocks - 1) / blocks;
}

/* Block i goes to ranks[i], or to rank i if there is no list. */
static void send_each(struct scene *scene, const struct ta_data *data,
                      const int *ranks, int count)
{
    uint64_t unit = bytes_of(data);

    for (int i = 0; i < count; i++) {
        int to = ranks ? ranks[i] : i;

        if (to >= 0)
            send_to(scene, to, block_bytes(data, unit, i));
    }
}

static void send_to_all(struct scene *scene, const struct ta_data *data)
{
    send_each(scene, data, NULL, ta_comm_targets(scene->comm)->size);
}

static void reduce_across(struct scene *scene, int to, uint64_t bytes)
{
    call_group(scene, TA_OP_REDUCE, 0, bytes);
    if (scene->comm->rank == 0)
        send_to(scene, to, bytes);
}

void ta_count_barrier(struct ta_call *call, MPI_Comm handle)
{
    struct scene scene;

    if (!set_scene(&scene, call, handle, 1U << TA_OP_BARRIER))
        return;
    call_group(&scene, TA_OP_BARRIER, 0, 0);
    if (scene.comm->inter && scene.comm->rank == 0)
        ta_count(call, scene.group, ta_world_rank(&scene.comm->remote, 0),
                 TA_CHANNEL_COLLECTIVE, 0);
}

void ta_count_bcast(struct ta_call *call, MPI_Comm handle, int root,
                    const struct ta_data *data)
{
    struct scene scene;

    if (!set_scene(&scene, call, handle, 1U << TA_OP_BCAST))
        return;
    if (root >= 0)
        call_group(&scene, TA_OP_BCAST, scene.comm->inter ? 0 : root,
                   bytes_of(data));
    else if (root == MPI_ROOT)
        send_to(&scene, 0, bytes_of(data));
}

void ta_count_reduce(struct ta_call *call, MPI_Comm handle, int root,
                     const struct ta_data *data)
{
    struct scene scene;

    if (!set_scene(&scene, call, handle, 1U << TA_OP_REDUCE) || root < 0)
        return;
    if (scene.comm->inter)
        reduce_across(&scene, root, bytes_of(data));
    else
        call_group(&scene, TA_OP_REDUCE, root, bytes_of(data));
}

void ta_count_allreduce(struct ta_call *call, MPI_Comm handle,
                        const struct ta_data *data)
{
    struct scene scene;

    if (!set_scene(&scene, call, handle, 1U << TA_OP_ALLREDUCE))
        return;
    if (scene.comm->inter) {
        reduce_across(&scene, 0, bytes_of(data));
        call_group(&scene, TA_OP_BCAST, 0, bytes_of(data));
    } else {
        call_group(&scene, TA_OP_ALLREDUCE, 0, bytes_of(data));
    }
}

void ta_count_scan(struct ta_call *call, MPI_Comm handle,
                   const struct ta_data *data)
{
    struct scene scene;

    if (set_scene(&scene, call, handle, 1U << TA_OP_SCAN))
        call_group(&scene, TA_OP_SCAN, 0, bytes_of(data));
}

void ta_count_reduce_scatter(struct ta_call *call, MPI_Comm handle,
                             const struct ta_data *received)
{
    struct scene scene;

    if (!set_scene(&scene, call, handle, 1U << TA_OP_REDUCE_SCATTER))
        return;
    if (scene.comm->inter)
        reduce_across(&scene, 0, total_bytes(received, scene.comm->local.size));
    call_group(&scene, scene.comm->inter ? TA_OP_SCATTER : TA_OP_REDUCE_SCATTER,
               0, mean_block(&scene, received));
}

void ta_count_gather(struct ta_call *call, MPI_Comm handle, int root,
                     const struct ta_data *sent, const struct ta_data *received)
{
    struct scene scene;

    if (!set_scene(&scene, call, handle, 1U << TA_OP_GATHER))
        return;
    if (!scene.comm->inter)
        call_group(&scene, TA_OP_GATHER, root,
                   bytes_of(is_root(&scene, root) ? received : sent));
    else if (is_leaf(&scene, root))
        send_to(&scene, root, bytes_of(sent));
}

void ta_count_gatherv(struct ta_call *call, MPI_Comm handle, int root,
                      const struct ta_data *sent)
{
    struct scene scene;

    if (set_scene(&scene, call, handle, 1U << TA_OP_GATHER) &&
        is_leaf(&scene, root))
        send_to(&scene, root, bytes_of(sent));
}

void ta_count_scatter(struct ta_call *call, MPI_Comm handle, int root,
                      const struct ta_data *sent,
                      const struct ta_data *received)
{
    struct scene scene;

    if (!set_scene(&scene, call, handle, 1U << TA_OP_SCATTER))
        return;
    if (!scene.comm->inter)
        call_group(&scene, TA_OP_SCATTER, root,
                   bytes_of(is_root(&scene, root) ? sent : received));
    else if (is_root(&scene, root))
        send_to_all(&scene, sent);
}

void ta_count_scatterv(struct ta_call *call, MPI_Comm handle, int root,
                       const struct ta_data *sent)
{
    struct scene scene;

    if (set_scene(&scene, call, handle, 1U << TA_OP_SCATTER) &&
        is_root(&scene, root))
        send_to_all(&scene, sent);
}

void ta_count_allgather(struct ta_call *call, MPI_Comm handle,
                        const struct ta_data *sent,
                        const struct ta_data *received)
{
    struct scene scene;

    if (!set_scene(&scene, call, handle, 1U << TA_OP_ALLGATHER))
        return;
    if (scene.comm->inter) {
        send_to(&scene, 0, bytes_of(sent));
        call_group(&scene, TA_OP_BCAST, 0,
                   total_bytes(received, scene.comm->remote.size));
    } else {
        call_group(&scene, TA_OP_ALLGATHER, 0, mean_block(&scene, received));
    }
}

/* A message for each block would make the job's counts grow with its pairs. */
static void send_uneven(struct scene *scene, const struct ta_data *sent)
{
    int size = scene->comm->local.size;
    uint64_t unit = bytes_of(sent);
    uint64_t total = 0;
    int filled = 0;

    for (int i = 0; size > FEW_BLOCKS && i < size; i++) {
        uint64_t bytes =
            i == scene->comm->rank ? 0 : block_bytes(sent, unit, i);

        filled += bytes > 0;
        total += bytes;
    }
    if (filled <= FEW_BLOCKS || (filled < size / 2 && filled <= MANY_BLOCKS)) {
        send_to_all(scene, sent);
        return;
    }
    uint64_t most_blocks =
        size / OUTSIZE < MANY_BLOCKS ? (uint64_t)size / OUTSIZE : MANY_BLOCKS;
    uint64_t outsize = total / most_blocks;

    for (int i = 0; i < size; i++) {
        uint64_t bytes = block_bytes(sent, unit, i);

        if (bytes > outsize && i != scene->comm->rank) {
            send_to(scene, i, bytes);
            total -= bytes;
        }
    }
    call_group(scene, TA_OP_ALLTOALLV, 0, total);
}

void ta_count_alltoall(struct ta_call *call, MPI_Comm handle,
                       const struct ta_data *sent)
{
    struct scene scene;

    if (!set_scene(&scene, call, handle, 1U << TA_OP_ALLTOALL))
        return;
    if (scene.comm->inter || !scene.group)
        send_to_all(&scene, sent);
    else if (sent->counts)
        send_uneven(&scene, sent);
    else
        call_group(&scene, TA_OP_ALLTOALL, 0, bytes_of(sent));
}

void ta_count_neighbours(struct ta_call *call, MPI_Comm handle,
                         const struct ta_data *sent)
{
    struct scene scene;

    if (set_scene(&scene, call, handle, TA_USE_NEIGHBOURS) &&
        !ta_comm_find_neighbours(scene.comm, handle) &&
        scene.comm->neighbour_count)
        send_each(&scene, sent, scene.comm->neighbours,
                  scene.comm->neighbour_count);
}

void ta_count_meeting(MPI_Comm handle)
{
    const struct ta_comm *comm = ta_comm_find(handle);
    struct ta_tally *tally = &ta_recorder_tally;

    if (comm && comm->has_all_ranks && !comm->inter)
        ta_epochs_end(&tally->epochs, &tally->fault);
    else
        ta_epochs_wait(&tally->epochs, 0);
}
