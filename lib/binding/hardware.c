#include "lib/binding/hardware.h"

#include <ctype.h>
#include <hwloc.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/limits.h"
#include "lib/binding/match.h"
#include "lib/text/text.h"

#define SYNTHETIC "synthetic:"

/* hwloc would build any number of objects, with any CPU numbers, before we
 * could count them. Between parentheses are a level's attributes. */
static bool is_modest(const char *description)
{
    uint64_t cpus = 1;
    bool in_attributes = false;
    bool in_indexes = false;

    for (const char *at = description; *at; at++) {
        in_attributes = *at == '(' || (in_attributes && *at != ')');
        in_indexes =
            ta_span_starts((struct ta_span){at, strnlen(at, 8)}, "indexes=") ||
            (in_indexes && in_attributes && *at != ' ');
        if (!isdigit((unsigned char)*at) ||
            (at > description && isalnum((unsigned char)at[-1])))
            continue;
        if (in_indexes && strtoull(at, NULL, 10) >= TA_MAX_CPUS)
            return false;
        uint64_t arity = in_attributes ? 1 : strtoull(at, NULL, 0);

        if (arity > TA_MAX_CPUS || (cpus *= arity) > TA_MAX_CPUS)
            return false;
    }
    return true;
}

static bool tag_has(struct ta_span tag, const char *attribute)
{
    return memmem(tag.at, tag.size, attribute, strlen(attribute));
}

/* hwloc 2.9 crashes on an object that has a set but not its complete set. */
static int check_sets(const char *name, const char *xml, struct ta_error *err)
{
    static const char *const sets[][2] = {{" cpuset=", "complete_cpuset"},
                                          {" nodeset=", "complete_nodeset"}};
    size_t line = 1;

    for (const char *at = xml; *at; at++) {
        line += *at == '\n';
        if (strncmp(at, "<object", 7) != 0)
            continue;
        struct ta_span tag = {at, 1 + strcspn(at + 1, "<>")};

        for (size_t i = 0; i < TA_COUNT(sets); i++)
            if (tag_has(tag, sets[i][0]) && !tag_has(tag, sets[i][1]))
                return TA_FAIL(err, TA_EINPUT, "%s:%zu: the object has no %s",
                               name, line, sets[i][1]);
    }
    return 0;
}

static int choose_input(hwloc_topology_t topology, const char *node,
                        struct ta_buffer *xml, struct ta_error *err)
{
    if (!node)
        return 0;
    if (ta_span_starts(ta_span_of(node), SYNTHETIC)) {
        const char *description = node + strlen(SYNTHETIC);

        if (is_modest(description) &&
            !hwloc_topology_set_synthetic(topology, description))
            return 0;
        return TA_FAIL(err, TA_EINPUT,
                       "%s: expected a description such as 'package:2 numa:4 "
                       "core:8 pu:2', of at most %d CPUs",
                       node, TA_MAX_CPUS);
    }
    if (ta_text_load(node, TA_MAX_MACHINE_BYTES, xml, err))
        return -1;
    const char *start = strchr(xml->data, '<');

    if (!start || !strstr(start, "</topology>") ||
        hwloc_topology_set_xmlbuffer(topology, start, (int)strlen(start) + 1))
        return TA_FAIL(err, TA_EINPUT,
                       "%s: not hwloc's XML, or cut short; write it with "
                       "'lstopo node.xml'",
                       node);
    return check_sets(node, xml->data, err);
}

/* What a CPU shares at a level. Where the level is absent, the next larger
 * one stands in; without cores, each CPU is one. */
static hwloc_obj_t domain_of(hwloc_obj_t cpu, enum ta_level level)
{
    hwloc_obj_t cache = NULL;

    for (hwloc_obj_t above = cpu; above; above = above->parent) {
        bool top = above->type == HWLOC_OBJ_PACKAGE || !above->parent;

        if (hwloc_obj_type_is_dcache(above->type))
            cache = above;
        if (level == TA_LEVEL_CORE && above->type == HWLOC_OBJ_CORE)
            return above;
        if (level == TA_LEVEL_NUMA && above->memory_arity)
            return above;
        if (level == TA_LEVEL_SOCKET && top)
            return above;
    }
    return level == TA_LEVEL_CORE ? cpu : cache;
}

static struct ta_hardware *describe(hwloc_topology_t topology, const char *name,
                                    struct ta_error *err)
{
    int count = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU);
    struct ta_hardware *hardware = ta_alloc(1, sizeof(*hardware), err);
    hwloc_obj_t last[TA_LEVELS] = {NULL};

    if (hardware)
        hardware->cpus = ta_alloc(count, sizeof(*hardware->cpus), err);
    for (int i = 0; hardware && hardware->cpus && i < count; i++) {
        hwloc_obj_t cpu = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, i);

        if (cpu->os_index >= TA_MAX_CPUS || count > TA_MAX_CPUS) {
            ta_error_set(err, TA_ELIMIT, "%s: CPUs must be numbered below %d",
                         name, TA_MAX_CPUS);
            break;
        }
        hardware->cpus[hardware->count++].number = cpu->os_index;
        for (unsigned level = 0; level < TA_LEVELS; level++) {
            hwloc_obj_t domain = domain_of(cpu, level);

            if (!domain)
                domain = last[level ? level - 1 : 0];
            hardware->domains[level] += !i || domain != last[level];
            hardware->cpus[i].domain[level] = hardware->domains[level] - 1;
            last[level] = domain;
        }
    }
    if (hardware && hardware->cpus && hardware->count == (uint32_t)count)
        return hardware;
    ta_hardware_destroy(hardware);
    return NULL;
}

struct ta_hardware *ta_hardware_load(const char *node, struct ta_error *err)
{
    const char *name = node ? node : "this machine";
    struct ta_hardware *hardware = NULL;
    struct ta_buffer xml = {0};
    hwloc_topology_t topology;

    if (hwloc_topology_init(&topology)) {
        ta_error_system(err, "cannot start hwloc");
        return NULL;
    }
    /* A step's cpuset must not hide CPUs. A saved node is taken as it is. */
    if (!node)
        hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_WHOLE_SYSTEM);
    if (!choose_input(topology, node, &xml, err)) {
        if (hwloc_topology_load(topology))
            ta_error_set(err, TA_EINPUT,
                         "%s: hwloc cannot read it; is it damaged, or from a "
                         "later release of hwloc?",
                         name);
        else if (hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU) < 1)
            ta_error_set(err, TA_EINPUT, "%s: it has no CPUs", name);
        else
            hardware = describe(topology, name, err);
    }
    hwloc_topology_destroy(topology);
    ta_buffer_clear(&xml);
    return hardware;
}

bool ta_hardware_write_own(struct ta_buffer *out)
{
    hwloc_bitmap_t bound = hwloc_bitmap_alloc();
    hwloc_bitmap_t threads = hwloc_bitmap_alloc();
    hwloc_topology_t topology = NULL;
    hwloc_obj_t cpu = NULL;
    char *list = NULL;
    bool known = bound && threads && !hwloc_topology_init(&topology) &&
                 !hwloc_topology_load(topology) &&
                 !hwloc_get_cpubind(topology, bound, 0);

    while (known && (cpu = hwloc_get_next_obj_inside_cpuset_by_type(
                         topology, bound, HWLOC_OBJ_PU, cpu)))
        known = !hwloc_bitmap_set(threads, cpu->logical_index);
    known = known && hwloc_bitmap_list_asprintf(&list, threads) > 0;
    if (known)
        ta_buffer_puts(out, list);
    free(list);
    if (topology)
        hwloc_topology_destroy(topology);
    hwloc_bitmap_free(threads);
    hwloc_bitmap_free(bound);
    return known;
}

void ta_hardware_destroy(struct ta_hardware *hardware)
{
    if (hardware)
        free(hardware->cpus);
    free(hardware);
}
