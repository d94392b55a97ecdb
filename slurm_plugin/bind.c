/* slurmstepd's side of bind.h.
 *
 * slurmstepd forks all of a node's tasks and holds them before their exec.
 * Then, task by task, it sets the affinity and calls our hook. So at the last
 * call every set is final, and no task has touched its memory yet. */
#include "slurm_plugin/bind.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/binding/match.h"
#include "lib/binding/plan.h"
#include "lib/launch/process.h"
#include "slurm_plugin/env.h"

#define HELPER_PATH TA_PKGLIBEXECDIR "/topoaware-cpus"
#define HELPER_TIME_LIMIT_S 3.0

static struct {
    struct ta_buffer plan; /* empty if there is nothing to do */
    uint32_t tasks;
    uint32_t forked;
    pid_t *pids;
} node;

static void forget(void)
{
    ta_buffer_clear(&node.plan);
    free(node.pids);
    node.pids = NULL;
}

void ta_bind_receive(spank_t spank)
{
    if (!ta_env_receive(spank, TA_BIND_VARIABLE, &node.plan))
        forget();
}

/* Read until the helper closes its end. Returns the bytes, or 0. */
static size_t read_all(int socket, char *bytes, size_t room)
{
    double deadline_s = ta_clock_now_s() + HELPER_TIME_LIMIT_S;
    struct pollfd wanted = {.fd = socket, .events = POLLIN};
    size_t size = 0;

    while (size < room && !ta_clock_passed(deadline_s)) {
        if (poll(&wanted, 1, ta_clock_left_ms(deadline_s)) <= 0)
            continue;
        ssize_t got = read(socket, bytes + size, room - size);

        if (got == 0)
            return size;
        if (got < 0 && errno != EINTR)
            return 0;
        size += got > 0 ? (size_t)got : 0;
    }
    return size == room ? size : 0;
}

/* Fill in the CPUs, for which hardware has all the room, and their count. */
static int list_cpus(const char *hwloc_xml, struct ta_hardware *hardware,
                     struct ta_error *err)
{
    struct ta_cpu *cpus = hardware->cpus;
    char *const argv[] = {HELPER_PATH, (char *)hwloc_xml, NULL};
    struct ta_process helper;

    if (ta_process_start(&helper, argv, err))
        return -1;
    hardware->count = (uint32_t)(read_all(helper.socket, (char *)cpus,
                                          TA_MAX_CPUS * sizeof(*cpus)) /
                                 sizeof(*cpus));
    ta_process_end(&helper, true);
    if (hardware->count)
        return 0;
    return TA_FAIL(err, TA_ESYSTEM, "hwloc gave no description of %s",
                   hwloc_xml ? hwloc_xml : "this node");
}

static int set_cpus(uint32_t task, const struct ta_cpu_set *set)
{
    return sched_setaffinity(node.pids[task], sizeof(*set), (const void *)set);
}

/* All or nothing: half an exchange would put two tasks on one core. */
static int apply(const struct ta_cpu_set *sets, const uint32_t *donor,
                 struct ta_error *err)
{
    for (uint32_t t = 0; t < node.tasks; t++) {
        struct ta_cpu_set got = {0};

        /* A cpuset of the task's own would narrow the set silently. */
        if (!set_cpus(t, &sets[donor[t]]) &&
            !sched_getaffinity(node.pids[t], sizeof(got), (void *)&got) &&
            !memcmp(&got, &sets[donor[t]], sizeof(got)))
            continue;
        for (uint32_t done = 0; done <= t; done++)
            set_cpus(done, &sets[done]);
        return TA_FAIL(err, TA_ESYSTEM, "task %u cannot take task %u's CPUs", t,
                       donor[t]);
    }
    return 0;
}

static int read_sets(struct ta_cpu_set *sets, struct ta_error *err)
{
    bool differ = false;

    for (uint32_t t = 0; t < node.tasks; t++) {
        if (sched_getaffinity(node.pids[t], sizeof(*sets), (void *)&sets[t]))
            return TA_FAIL_SYSTEM(err, "cannot read task %u's CPUs", t);
        differ |= memcmp(&sets[t], &sets[0], sizeof(*sets)) != 0;
    }
    return differ ? 0
                  : TA_FAIL(err, TA_OK, "all tasks here have the same CPUs");
}

static int exchange(spank_t spank, const char *hwloc_xml, struct ta_error *err)
{
    struct ta_cpu_set *sets = ta_alloc(node.tasks, sizeof(*sets), err);
    uint32_t *place = ta_alloc(node.tasks, sizeof(*place), err);
    uint32_t *donor = ta_alloc(node.tasks, sizeof(*donor), err);
    uint32_t *loads = ta_alloc(node.tasks, TA_LOADS_EACH * sizeof(*loads), err);
    struct ta_hardware hardware = {
        .cpus = ta_alloc(TA_MAX_CPUS, sizeof(*hardware.cpus), err)};
    uint32_t number = UINT32_MAX;

    spank_get_item(spank, S_JOB_NODEID, &number);
    int status = !sets || !place || !donor || !loads || !hardware.cpus ||
                 read_sets(sets, err) ||
                 ta_binding_plan_read(ta_span_of(node.plan.data), number,
                                      node.tasks, place, loads, err) ||
                 list_cpus(hwloc_xml, &hardware, err) ||
                 ta_binding_match(sets, place, loads, node.tasks, &hardware,
                                  donor, err) ||
                 apply(sets, donor, err);

    free(sets);
    free(place);
    free(donor);
    free(loads);
    free(hardware.cpus);
    return status ? -1 : 0;
}

/* Slurm and programs alike pair GPUs with tasks by their local numbers. */
static bool has_gpus(spank_t spank)
{
    const char *gpus = ta_env_get(spank, "SLURM_STEP_GPUS");

    return gpus && *gpus;
}

/* Where Slurm calls each hook in a process of its own, the count never gets
 * to the end, and nothing is done. */
static bool note_task(spank_t spank)
{
    int task = -1;
    pid_t pid = 0;

    if (!node.pids &&
        spank_get_item(spank, S_JOB_LOCAL_TASK_COUNT, &node.tasks) ==
            ESPANK_SUCCESS &&
        node.tasks <= TA_MAX_CPUS)
        node.pids = ta_alloc(node.tasks, sizeof(*node.pids), NULL);
    spank_get_item(spank, S_TASK_ID, &task);
    spank_get_item(spank, S_TASK_PID, &pid);
    if (!node.pids || task != (int)node.forked || node.forked >= node.tasks ||
        pid <= 0)
        return false;
    node.pids[node.forked++] = pid;
    return node.forked == node.tasks;
}

void ta_bind_task_forked(spank_t spank, const char *hwloc_xml)
{
    struct ta_error why = {TA_OK, "the step has GPUs"};

    if (!node.plan.size || !note_task(spank))
        return;
    if (!has_gpus(spank) && !exchange(spank, hwloc_xml, &why))
        slurm_info("topoaware: %u tasks took their CPUs in order of locality",
                   node.tasks);
    else
        (why.code ? slurm_info : slurm_debug)(
            "topoaware: keeping Slurm's CPU binding: %s", why.message);
    forget();
}
