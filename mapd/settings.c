#include "mapd/settings.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/limits.h"
#include "lib/mapping/algorithm.h"
#include "lib/protocol/message.h"
#include "lib/text/text.h"

#define USUAL_FILE TA_SYSCONFDIR "/topoaware/mapd.yaml"
#define MAX_FILE_BYTES 1048576
#define MB 1048576ULL

static const struct settings defaults = {
    .socket = TA_DEFAULT_SOCKET,
    .cache = TA_LOCALSTATEDIR "/cache/topoaware",
    .routing = "",
    .assume = "",
    .scontrol = "scontrol",
    .refresh_s = 300,
    .algorithm = "auto",
    .objective = "balanced",
    .effort = "normal",
    .max_ranks = TA_MAX_RANKS,
    .max_time_s = 60,
    .background_s = 300,
    .idle_s = 5,
    .quotas = {[RESOURCE_CONNECTIONS] = {4096, 1024},
               [RESOURCE_QUEUE] = {512, 128},
               [RESOURCE_WORKERS] = {4, 2},
               [RESOURCE_BUFFERS] = {4096 * MB, 1280 * MB},
               [RESOURCE_CACHE] = {2048 * MB, 512 * MB}},
    .worker = {.program = TA_PKGLIBEXECDIR "/mapd-worker",
               .threads = 2,
               .nice = 10,
               .memory_mb = 4096,
               .sandbox = true},
};

static int read_quota(const struct ta_yaml *map, uint64_t least, uint64_t unit,
                      struct quota *quota, struct ta_error *err)
{
    const struct ta_yaml *share = ta_yaml_get(map, "per_user");
    uint64_t total = quota->total / unit;
    uint64_t per_user = quota->per_user / unit;

    if (ta_yaml_keys(map, "", "total per_user", err) ||
        ta_yaml_u64(ta_yaml_get(map, "total"), least, UINT32_MAX, &total,
                    err) ||
        ta_yaml_u64(share, least, total, &per_user, err))
        return -1;
    /* Lowering only the total must not let one user take all of it. */
    if (!share && per_user > total / 2)
        per_user = (total + 1) / 2;
    *quota = (struct quota){total * unit, per_user * unit};
    return 0;
}

static int read_quotas(const struct ta_yaml *map, struct quota *quotas,
                       struct ta_error *err)
{
    static const struct {
        const char *key;
        uint64_t least;
        uint64_t unit;
    } rows[RESOURCES] = {{"connections", 1, 1},
                         {"queue", 1, 1},
                         {"workers", 1, 1},
                         {"buffers_mb", 1, MB},
                         {"cache_mb", 0, MB}};

    if (ta_yaml_keys(map, "", "connections queue workers buffers_mb cache_mb",
                     err))
        return -1;
    for (size_t i = 0; i < RESOURCES; i++)
        if (read_quota(ta_yaml_get(map, rows[i].key), rows[i].least,
                       rows[i].unit, &quotas[i], err))
            return -1;
    return 0;
}

static int add_cpus(const struct ta_yaml *value, cpu_set_t *cpus,
                    struct ta_error *err)
{
    const char *text = "";
    struct ta_span range;

    if (ta_yaml_string(value, &text, err))
        return -1;
    for (struct ta_span rest = ta_span_of(text);
         ta_span_word(&rest, ",", &range);) {
        const char *dash = memchr(range.at, '-', range.size);
        struct ta_span low = {range.at,
                              dash ? (size_t)(dash - range.at) : range.size};
        struct ta_span high =
            dash ? (struct ta_span){dash + 1, range.size - low.size - 1} : low;
        uint64_t first;
        uint64_t last;

        if (!ta_span_u64(low, &first) || !ta_span_u64(high, &last) ||
            first > last || last >= CPU_SETSIZE)
            return TA_FAIL_YAML(
                value, err,
                "'%.*s' is not a CPU below %d, or a range such as 0-3",
                TA_SPAN_ARGS(range), CPU_SETSIZE);
        for (; first <= last; first++)
            CPU_SET(first, cpus);
    }
    return 0;
}

static int read_cpus(const struct ta_yaml *value, cpu_set_t *cpus,
                     struct ta_error *err)
{
    if (!value || value->kind != TA_YAML_LIST)
        return add_cpus(value, cpus, err);
    for (size_t i = 0; i < value->count; i++)
        if (add_cpus(&value->items[i], cpus, err))
            return -1;
    return 0;
}

static int read_worker(const struct ta_yaml *map,
                       struct worker_settings *worker, struct ta_error *err)
{
    if (ta_yaml_keys(map, "", "program threads nice memory_mb cpus sandbox",
                     err) ||
        ta_yaml_string(ta_yaml_get(map, "program"), &worker->program, err) ||
        ta_yaml_u32(ta_yaml_get(map, "threads"), 1, TA_MAX_THREADS,
                    &worker->threads, err) ||
        ta_yaml_u32(ta_yaml_get(map, "nice"), 0, 19, &worker->nice, err) ||
        ta_yaml_u64(ta_yaml_get(map, "memory_mb"), 16, UINT32_MAX,
                    &worker->memory_mb, err) ||
        ta_yaml_bool(ta_yaml_get(map, "sandbox"), &worker->sandbox, err))
        return -1;
    return read_cpus(ta_yaml_get(map, "cpus"), &worker->cpus, err);
}

static int read_limits(const struct ta_yaml *map, struct settings *settings,
                       struct ta_error *err)
{
    if (ta_yaml_keys(map, "", "ranks time_s background_s idle_s", err) ||
        ta_yaml_u32(ta_yaml_get(map, "ranks"), 1, TA_MAX_RANKS,
                    &settings->max_ranks, err) ||
        ta_yaml_double(ta_yaml_get(map, "time_s"), 0.01, 3600,
                       &settings->max_time_s, err) ||
        ta_yaml_double(ta_yaml_get(map, "background_s"), 0, 3600,
                       &settings->background_s, err))
        return -1;
    return ta_yaml_double(ta_yaml_get(map, "idle_s"), 0.01, 3600,
                          &settings->idle_s, err);
}

static int blame(const struct ta_yaml *value, struct ta_error *err)
{
    ta_yaml_blame(value, err);
    return -1;
}

static int read_defaults(const struct ta_yaml *map, struct settings *settings,
                         struct ta_error *err)
{
    const struct ta_yaml *algorithm = ta_yaml_get(map, "algorithm");
    const struct ta_yaml *objective = ta_yaml_get(map, "objective");
    const struct ta_yaml *effort = ta_yaml_get(map, "effort");
    struct ta_map_options parsed;

    if (ta_yaml_keys(map, "", "algorithm objective effort", err) ||
        ta_yaml_string(algorithm, &settings->algorithm, err) ||
        ta_yaml_string(objective, &settings->objective, err) ||
        ta_yaml_string(effort, &settings->effort, err))
        return -1;
    if (!ta_algorithm_find(settings->algorithm, err))
        return blame(algorithm, err);
    if (ta_objective_parse(settings->objective, &parsed.objective, err))
        return blame(objective, err);
    if (ta_effort_parse(settings->effort, &parsed.effort, err))
        return blame(effort, err);
    return 0;
}

static int read_partitions(const struct ta_yaml *map, struct ta_buffer *lines,
                           struct ta_error *err)
{
    if (ta_yaml_map(map, err))
        return -1;
    for (size_t i = 0; map && i < map->count; i++) {
        const struct ta_yaml *item = &map->items[i];
        const char *topology = "";

        if (ta_yaml_string(item, &topology, err))
            return -1;
        if (strpbrk(item->key, " \t\n") || strpbrk(topology, " \t\n"))
            return TA_FAIL_YAML(item, err, "names may not hold blanks");
        ta_buffer_printf(lines, "%s %s\n", item->key, topology);
    }
    return 0;
}

static int read_routing(const struct ta_yaml *value, const char **routing,
                        struct ta_error *err)
{
    static const char *const names[] = {"direct", "indirect", "adaptive", ""};
    unsigned choice = 3;

    if (ta_yaml_choice(value, "direct indirect adaptive", &choice, err))
        return -1;
    *routing = names[choice];
    return 0;
}

static int read_document(const struct ta_yaml *top, struct settings *settings,
                         struct ta_error *err)
{
    if (ta_yaml_keys(top, "",
                     "socket cache machine routing assume partitions scontrol "
                     "refresh_s defaults advisory limits quotas worker",
                     err) ||
        ta_yaml_string(ta_yaml_get(top, "socket"), &settings->socket, err) ||
        ta_yaml_string(ta_yaml_get(top, "cache"), &settings->cache, err) ||
        ta_yaml_string(ta_yaml_get(top, "machine"), &settings->machine, err) ||
        read_routing(ta_yaml_get(top, "routing"), &settings->routing, err) ||
        ta_yaml_string(ta_yaml_get(top, "assume"), &settings->assume, err) ||
        read_partitions(ta_yaml_get(top, "partitions"), &settings->partitions,
                        err) ||
        ta_yaml_string(ta_yaml_get(top, "scontrol"), &settings->scontrol,
                       err) ||
        ta_yaml_double(ta_yaml_get(top, "refresh_s"), 0, 1e7,
                       &settings->refresh_s, err) ||
        read_defaults(ta_yaml_get(top, "defaults"), settings, err) ||
        ta_yaml_bool(ta_yaml_get(top, "advisory"), &settings->advisory, err) ||
        read_limits(ta_yaml_get(top, "limits"), settings, err) ||
        read_quotas(ta_yaml_get(top, "quotas"), settings->quotas, err) ||
        read_worker(ta_yaml_get(top, "worker"), &settings->worker, err))
        return -1;
    return ta_buffer_check(&settings->partitions, err);
}

int settings_parse(struct settings *settings, struct ta_span text,
                   const char *name, struct ta_error *err)
{
    *settings = defaults;
    settings->document = ta_yaml_parse(text, name, err);
    if (settings->document &&
        read_document(settings->document, settings, err) == 0)
        return 0;
    settings_clear(settings);
    return -1;
}

int settings_load(struct settings *settings,
                  const struct settings_source *source, struct ta_error *err)
{
    const char *file = source->file ? source->file : USUAL_FILE;
    bool absent = !source->file && access(file, F_OK) && errno == ENOENT;
    struct ta_buffer text = {0};
    int status = absent ? ta_buffer_check(&text, err)
                        : ta_text_load(file, MAX_FILE_BYTES, &text, err);

    if (!status)
        status = settings_parse(
            settings, (struct ta_span){text.data, text.size}, file, err);
    ta_buffer_clear(&text);
    if (status)
        return -1;
    if (source->socket)
        settings->socket = source->socket;
    if (source->machine)
        settings->machine = source->machine;
    /* systemd names the folder that it has made. */
    if (!ta_yaml_get(settings->document, "cache") && getenv("CACHE_DIRECTORY"))
        settings->cache = getenv("CACHE_DIRECTORY");
    if (source->cache)
        settings->cache = source->cache;
    if (access(settings->worker.program, X_OK)) {
        ta_error_system(err, "cannot run the worker %s",
                        settings->worker.program);
        settings_clear(settings);
        return -1;
    }
    return 0;
}

void settings_clear(struct settings *settings)
{
    ta_yaml_destroy(settings->document);
    ta_buffer_clear(&settings->partitions);
    *settings = (struct settings){0};
}
