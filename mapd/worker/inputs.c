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
    struct ta_buffer counts = {0};

    ta_counts_write(request->counts.at, request->counts.count, &counts);
    if (!ta_buffer_check(&counts, err))
        inputs->block = ta_placement_block(request->nodes, counts.data, 0, err);
    ta_buffer_clear(&counts);
    if (inputs->block &&
        ta_names_count(inputs->block->nodes) == request->counts.count)
        return 0;
    if (inputs->block)
        ta_error_set(err, TA_EINPUT, "%u names for %u counts",
                     ta_names_count(inputs->block->nodes),
                     request->counts.count);
    ta_error_prefix(err, "the step's nodes");
    return -1;
}

static void save_profile(const struct ta_profile *profile,
                         const struct task *task)
{
    struct ta_buffer bytes = {0};

    if (ta_profile_encode(profile, &bytes, NULL) == 0)
        checksum_write(WORKER_SAVE_PROFILE, &task->profile_key, bytes.data,
                       bytes.size);
    ta_buffer_clear(&bytes);
}

static bool is_whole(struct ta_span file, const struct task *task,
                     const struct ta_request *request)
{
    if (task->profile_has_checksum)
        return checksum_matches(&task->profile_key, file.at, file.size);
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
            file.at,
            file.size - (task->profile_has_checksum ? CHECKSUM_BYTES : 0),
            task->profile_name, (uint32_t)ta_request_ranks(request), NULL, err);
    else
        ta_error_set(err, TA_ESYSTEM, "%s: the bytes do not match their hash",
                     task->profile_name);
    unmap_file(file);
    if (profile && !task->profile_has_checksum)
        save_profile(profile, task);
    return profile;
}

static int state_problem(struct inputs *inputs, bool pin_first,
                         struct ta_error *err)
{
    uint32_t ranks = inputs->profile->ranks;

    inputs->problem = ta_problem_create(inputs->profile, inputs->machine,
                                        inputs->block, &inputs->warnings, err);
    inputs->pins = ta_alloc(ranks, sizeof(*inputs->pins), err);
    if (!inputs->problem || !inputs->pins)
        return -1;
    if (pin_first)
        ta_problem_pin(inputs->problem, 0);
    for (uint32_t r = 0; inputs->problem->pinned && r < ranks; r++)
        if (inputs->problem->pinned[r])
            inputs->pins[inputs->pin_count++] = r;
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
    inputs->profile = read_profile(task, request, err);
    if (!inputs->profile || state_problem(inputs, request->pin_first, err))
        return err->code == TA_ELIMIT ? TA_CAUSE_LIMIT : TA_CAUSE_PROFILE;
    return TA_CAUSE_NONE;
}

void inputs_clear(struct inputs *inputs)
{
    ta_problem_destroy(inputs->problem);
    ta_profile_destroy(inputs->profile);
    ta_placement_destroy(inputs->block);
    ta_machine_destroy(inputs->machine);
    free(inputs->pins);
}
