/* settings.h - mapd's configuration. mapd.yaml(5) describes it. */
#ifndef TA_MAPD_SETTINGS_H
#define TA_MAPD_SETTINGS_H

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/text/yaml.h"

enum resource {
    RESOURCE_CONNECTIONS,
    RESOURCE_QUEUE,   /* mappings, waiting or running */
    RESOURCE_WORKERS, /* mappings that run */
    RESOURCE_BUFFERS, /* bytes of messages in mapd's memory */
    RESOURCE_CACHE,   /* bytes on disk */
    RESOURCES,
};

struct quota {
    uint64_t total;
    uint64_t per_user;
};

struct settings {
    const char *socket;
    const char *cache;

    const char *machine; /* NULL asks Slurm */
    const char *routing;
    const char *assume;
    struct ta_buffer partitions; /* lines, as in scontrol.h */
    const char *scontrol;
    double refresh_s;

    const char *algorithm;
    const char *objective;
    const char *effort;
    bool advisory;

    uint32_t max_ranks;
    double max_time_s;
    double background_s;
    double idle_s;
    struct quota quotas[RESOURCES];

    struct worker_settings {
        const char *program;
        uint32_t threads;
        uint32_t nice;
        uint64_t memory_mb;
        bool sandbox;
        cpu_set_t cpus; /* empty for all of mapd's */
    } worker;

    struct ta_yaml *document; /* which the strings point into */
};

/* From the command line, which wins over the file. Any may be NULL. */
struct settings_source {
    const char *file;
    const char *socket;
    const char *machine;
    const char *cache;
};

/* With no file named, the usual one is read if it exists. A failure needs no
 * clear. */
int settings_load(struct settings *settings,
                  const struct settings_source *source, struct ta_error *err);
int settings_parse(struct settings *settings, struct ta_span text,
                   const char *name, struct ta_error *err);
void settings_clear(struct settings *settings);

#endif
