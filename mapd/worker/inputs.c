#include "mapd/worker/inputs.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/profile/encoding.h"
#include "lib/profile/load.h"
#include "lib/slurm/hostlist.h"
#include "mapd/checksum.h"

/* Workers share the machine's descriptor, and with it the offset: so files are
 * mapped, not read. */
static int map_file(int fd, struct ta_span *file, struct ta_error *err)
{
    off_t size = lseek(fd, 0, SEEK_END);
    void *bytes =
        size > 0 ? mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, fd, 0) : "";

    if (size < 0 || bytes == MAP_FAILED)
        return TA_FAIL_SYSTEM(err, "mapd's worker cannot read its input");
    *file = (struct ta_span){bytes, (size_t)size};
    return 0;
}

static void unmap_file(struct ta_span file)
{
    if (file.size)
        munmap((void *)file.at, file.size);
}

static int load_machine(struct inputs *inputs, const struct task *task,
                        struct ta_error *err)
{
    struct ta_machine_options options = task_machine_options(task);
    struct ta_span text;

    if (strcmp(task->machine, MACHINE_NONE) == 0)
        return 0;
    if (map_file(WORKER_MACHINE, &text, err))
        return -1;
    inputs->machine = ta_machine_parse(text.at, text.size, task->machine,
                                       &options, NULL, err);
    unmap_file(text);
    /* A flat topology is as good as none. */
    return inputs->machine || err->code == TA_EUNSUPPORTED ? 0 : -1;
}

static int load_nodes(struct inputs *inputs, const struct ta_request *request,
                      struct ta_error *err)
{
    struct ta_hostlist *list =
        ta_hostlist_parse(ta_span_of(request->nodes), err);
    uint32_t nodes = request->counts.count;
    const char **names = NULL;

    if (list && ta_hostlist_count(list) != nodes)
        ta_error_set(err, TA_EINPUT, "%u names for %u counts",
                     ta_hostlist_count(list), nodes);
    else if (list && ta_hostlist_index(list, err) == 0)
        names = ta_hostlist_expand(list, err);
    if (names)
        inputs->allocation = ta_allocation_create(inputs->machine, names, nodes,
                                                  &inputs->warnings, err);
    else
        ta_error_prefix(err, "the step's nodes");
    free(names);
    ta_hostlist_destroy(list);
    return inputs->allocation ? 0 : -1;
}

static void save_profile(const struct ta_profile *profile,
                         const struct task *task)
{
    struct ta_buffer bytes = {0};

    if (ta_profile_encode(profile, &bytes, NULL) == 0)
        seal_write(WORKER_SAVE_PROFILE, &task->profile_key, bytes.data,
                   bytes.size);
    ta_buffer_clear(&bytes);
}

static bool is_whole(struct ta_span file, const struct task *task,
                     const struct ta_request *request)
{
    if (task->profile_sealed)
        return seal_is_whole(&task->profile_key, file.at, file.size);
    struct ta_hash hash = ta_hash_of(file.at, file.size);

    return memcmp(&hash, &request->profile_hash, sizeof(hash)) == 0;
}

static struct ta_profile *read_profile(const struct task *task,
                                       const struct ta_request *request,
                                       struct ta_error *err)
{
    struct ta_profile *profile = NULL;
    struct ta_span file;

    if (map_file(WORKER_PROFILE, &file, err))
        return NULL;
    if (is_whole(file, task, request))
        profile = ta_profile_parse(
            file.at, file.size - (task->profile_sealed ? SEAL_BYTES : 0),
            task->profile_name, (uint32_t)ta_request_ranks(request), NULL, err);
    else
        ta_error_set(err, TA_EINPUT, "%s: the bytes do not match their hash",
                     task->profile_name);
    unmap_file(file);
    if (profile && !task->profile_sealed)
        save_profile(profile, task);
    return profile;
}

static int load_profile(struct inputs *inputs, const struct task *task,
                        const struct ta_request *request, struct ta_error *err)
{
    struct ta_profile *profile = read_profile(task, request, err);

    if (!profile)
        return -1;
    inputs->pinned = ta_alloc(profile->ranks, sizeof(*inputs->pinned), err);
    if (inputs->pinned) {
        ta_profile_mark_pins(profile, inputs->pinned);
        inputs->pinned[0] |= request->pin_first;
        inputs->traffic = ta_profile_take_traffic(profile, err);
    }
    ta_profile_destroy(profile);
    return inputs->traffic ? 0 : -1;
}

static int lay_out(struct inputs *inputs, const struct ta_numbers *counts,
                   struct ta_error *err)
{
    uint32_t ranks = inputs->traffic->ranks;
    uint32_t rank = 0;

    inputs->initial = ta_alloc(ranks, sizeof(*inputs->initial), err);
    inputs->pins = ta_alloc(ranks, sizeof(*inputs->pins), err);
    if (!inputs->initial || !inputs->pins)
        return -1;
    for (uint32_t node = 0; node < counts->count; node++)
        for (uint32_t i = 0; i < counts->at[node]; i++)
            inputs->initial[rank++] = node;
    for (rank = 0; rank < ranks; rank++)
        if (inputs->pinned[rank])
            inputs->pins[inputs->pin_count++] = rank;
    inputs->problem = (struct ta_problem){
        inputs->traffic, inputs->allocation, inputs->initial,
        inputs->pin_count ? inputs->pinned : NULL};
    return 0;
}

enum ta_cause inputs_load(struct inputs *inputs, const struct task *task,
                          const struct ta_request *request,
                          struct ta_error *err)
{
    if (load_machine(inputs, task, err))
        return TA_CAUSE_DAEMON;
    if (load_nodes(inputs, request, err))
        return err->code == TA_ELIMIT ? TA_CAUSE_LIMIT : TA_CAUSE_REQUEST;
    if (load_profile(inputs, task, request, err))
        return err->code == TA_ELIMIT ? TA_CAUSE_LIMIT : TA_CAUSE_PROFILE;
    return lay_out(inputs, &request->counts, err) ? TA_CAUSE_WORKER
                                                  : TA_CAUSE_NONE;
}

void inputs_clear(struct inputs *inputs)
{
    ta_allocation_destroy(inputs->allocation);
    ta_machine_destroy(inputs->machine);
    ta_traffic_destroy(inputs->traffic);
    free(inputs->initial);
    free(inputs->pinned);
    free(inputs->pins);
}
