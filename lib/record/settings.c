#include "lib/record/settings.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/buffer.h"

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
    /* A program built with AddressSanitizer would refuse any preloading. */
    if (prepend(environment, "ASAN_OPTIONS", "verify_asan_link_order=0") ||
        prepend(environment, "LD_PRELOAD", TA_RECORDER_PATH) ||
        ta_environment_set(environment, TA_ENV_RECORD_FOLDER, folder))
        return TA_FAIL(err, TA_ESYSTEM, "cannot set the job's environment");
    return 0;
}
