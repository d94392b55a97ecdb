#include "tools/mpi/host_table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/slurm/hostlist.h"
#include "tools/mpi/world.h"

struct entry {
    uint64_t node_id;
    uint32_t process;
    char name[TA_HOST_BYTES];
};

static bool read_variable(const char *name, uint64_t *value)
{
    const char *text = getenv(name);

    return text && ta_span_u64(ta_span_of(text), value);
}

static struct entry introduce_self(void)
{
    struct entry self = {.process = world_rank()};
    const char *slurm_name = getenv("SLURMD_NODENAME");
    uint64_t task;

    /* Under mpirun, Slurm's variables may be those of another node. */
    if (slurm_name && read_variable("SLURM_PROCID", &task) &&
        task == self.process) {
        snprintf(self.name, sizeof(self.name), "%s", slurm_name);
        read_variable("SLURM_NODEID", &self.node_id);
    } else {
        gethostname(self.name, sizeof(self.name) - 1);
        self.name[strcspn(self.name, ".")] = '\0';
    }
    return self;
}

static int in_slurm_order(const void *left, const void *right)
{
    const struct entry *a = left;
    const struct entry *b = right;

    if (a->node_id != b->node_id)
        return a->node_id < b->node_id ? -1 : 1;
    return (a->process > b->process) - (a->process < b->process);
}

struct ta_placement *host_table_gather(void)
{
    struct entry self = introduce_self();
    uint32_t size = world_size();
    struct entry *all = self.process ? NULL : world_alloc(size, sizeof(self));
    struct ta_error err;

    world_gather(&self, all, sizeof(self));
    if (!all)
        return NULL;

    struct ta_placement *hosts = world_alloc(1, sizeof(*hosts));

    *hosts = (struct ta_placement){ta_names_create(&err), size,
                                   world_alloc(size, sizeof(uint32_t))};
    qsort(all, size, sizeof(*all), in_slurm_order);
    for (uint32_t i = 0; i < size; i++)
        if (!hosts->nodes ||
            ta_names_add(hosts->nodes, all[i].name, strlen(all[i].name),
                         &hosts->node_of[all[i].process], &err))
            world_fail(&err);
    free(all);
    return hosts;
}
