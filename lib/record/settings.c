#include "lib/record/settings.h"

#include <stdlib.h>
#include <string.h>

#include "lib/application/container.h"
#include "lib/base/buffer.h"

#define PATIENCE_SHARE 0.02
#define LEAST_PATIENCE_S 2.0
#define MOST_PATIENCE_S 60.0

const char *ta_watch_name(enum ta_watch watch)
{
    static const char *const names[] = {"", "time", "check", "record"};

    return names[watch];
}

struct ta_watched ta_watched_in(const char *folder)
{
    const char *name = basename(folder);
    size_t size = strcspn(name, ".");
    struct ta_watched watched = {.watch = TA_WATCH_RECORD};
    char *rest;

    while (watched.watch &&
           (strlen(ta_watch_name(watched.watch)) != size ||
            strncmp(name, ta_watch_name(watched.watch), size) != 0))
        watched.watch--;
    /* The folder of a named recording has an @. */
    if (!watched.watch || !name[size] || strchr(name, '@'))
        return (struct ta_watched){0};
    watched.ranks = (uint32_t)strtoul(name + size + 1, &rest, 10);
    watched.over_s = *rest ? strtoull(rest + 1, NULL, 10) : 0;
    return watched;
}

double ta_watch_patience_s(double elapsed_s)
{
    double share_s = PATIENCE_SHARE * elapsed_s;

    if (share_s < LEAST_PATIENCE_S)
        return LEAST_PATIENCE_S;
    return share_s < MOST_PATIENCE_S ? share_s : MOST_PATIENCE_S;
}

/* Put item first in a list that colons separate. */
static int prepend(const struct ta_environment *environment, const char *name,
                   const char *item)
{
    const char *old = ta_environment_get(environment, name);
    struct ta_buffer list = {0};

    if (old && strstr(old, item))
        return 0;
    ta_buffer_puts(&list, item);
    if (old && *old)
        ta_buffer_printf(&list, ":%s", old);
    int status = ta_buffer_check(&list, NULL) ||
                 ta_environment_set(environment, name, list.data);

    ta_buffer_clear(&list);
    return status;
}

int ta_recording_switch_on(const struct ta_environment *environment,
                           const char *folder, struct ta_error *err)
{
    if (strpbrk(TA_RECORDER_PATH, " :"))
        return TA_FAIL(
            err, TA_EUNSUPPORTED,
            "%s: LD_PRELOAD cannot name a path with a space or colon",
            TA_RECORDER_PATH);
    const char *image = ta_container_of_step();

    if (prepend(environment, "ASAN_OPTIONS", TA_ASAN_OPTION) ||
        prepend(environment, "LD_PRELOAD", TA_PRELOAD_PATH) ||
        ta_environment_set(environment, TA_ENV_RECORD_FOLDER, folder) ||
        (image && ta_environment_set(environment, TA_ENV_RECORD_IMAGE, image)))
        return TA_FAIL(err, TA_ESYSTEM, "cannot set the job's environment");
    return 0;
}

bool ta_recording_is_on(void)
{
    const char *folder = getenv(TA_ENV_RECORD_FOLDER);

    return folder && !ta_watched_in(folder).watch;
}
