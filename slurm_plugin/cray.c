#include "slurm_plugin/cray.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/file.h"
#include "slurm_plugin/env.h"

#define METHOD "MPICH_RANK_REORDER_METHOD"
#define METHOD_FROM_FILE "3"
#define ORDER_FILE "MPICH_RANK_REORDER_FILE"
#define ORDER TA_ENV_PREFIX "ORDER"
#define OUR_FILE TA_ENV_PREFIX "CRAY_FILE"

bool ta_cray_applies(enum ta_cray_mode mode, const char *mpi_type)
{
    if (mode == TA_CRAY_AUTO)
        return strcmp(mpi_type, "cray_shasta") == 0;
    return mode == TA_CRAY_YES;
}

int ta_cray_check(struct ta_error *err)
{
    const char *method = getenv(METHOD);

    /* Method 1 is block, which is also the default. */
    if (method && strcmp(method, "1") != 0)
        return TA_FAIL(err, TA_EINPUT, "%s is set already", METHOD);
    return 0;
}

/* A line for each node, with its ranks. */
static int write_order(struct ta_numbers counts, const uint32_t *node_of,
                       uint32_t ranks, struct ta_buffer *out,
                       struct ta_error *err)
{
    uint32_t *slots = ta_alloc(ranks + counts.count, sizeof(*slots), err);

    if (!slots)
        return -1;

    uint32_t *next = slots + ranks;

    for (uint32_t node = 1; node < counts.count; node++)
        next[node] = next[node - 1] + counts.at[node - 1];
    for (uint32_t rank = 0; rank < ranks; rank++)
        slots[next[node_of[rank]]++] = rank;
    for (uint32_t slot = 0; slot < ranks; slot++)
        ta_buffer_printf(out, "%u%c", slots[slot],
                         slot + 1 == next[node_of[slots[slot]]] ? '\n' : ',');
    free(slots);
    return ta_buffer_check(out, err);
}

int ta_cray_send(const struct ta_request *request, const uint32_t *node_of,
                 struct ta_error *err)
{
    struct ta_buffer order = {0};
    int status = write_order(request->counts, node_of,
                             ta_request_ranks(request), &order, err);

    if (!status && !ta_env_send(ORDER, order.data))
        status = TA_FAIL(err, TA_ENOMEM, "no memory for the rank order");
    ta_buffer_clear(&order);
    return status;
}

/* The file lives in memory for as long as the task does, so it needs no shared
 * folder and leaves nothing to clean up. */
static bool offer(spank_t remote, const struct ta_buffer *order)
{
    int fd = memfd_create("MPICH_RANK_ORDER", 0);
    char path[64];

    snprintf(path, sizeof(path), "/proc/%d/fd/%d", (int)getpid(), fd);
    return fd >= 0 && !ta_file_write_all(fd, order->data, order->size) &&
           ta_env_set(remote, OUR_FILE, path) &&
           ta_env_set(remote, ORDER_FILE, path) &&
           ta_env_set(remote, METHOD, METHOD_FROM_FILE);
}

void ta_cray_receive(spank_t remote)
{
    struct ta_buffer order = {0};

    if (ta_env_receive(remote, ORDER, &order) && !offer(remote, &order))
        slurm_error("topoaware: cannot make the rank order file");
    ta_buffer_clear(&order);
}

void ta_cray_forget(void)
{
    const char *ours = getenv(OUR_FILE);
    const char *file = getenv(ORDER_FILE);

    if (ours && file && strcmp(ours, file) == 0) {
        unsetenv(ORDER_FILE);
        unsetenv(METHOD);
    }
}
