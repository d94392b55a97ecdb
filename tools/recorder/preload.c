/* What LD_PRELOAD names. It may end up in a container with an older C library,
 * or another, where a preloaded library that cannot be bound ends the program.
 * So this one asks for no version of any symbol and only for the plainest ones,
 * and loads the recorder if that can be done. */
#undef _FORTIFY_SOURCE

#include <dlfcn.h>
#include <errno.h>
#include <gnu/libc-version.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "lib/record/settings.h"
#include "tools/recorder/entry.h"

#pragma weak gnu_get_libc_version

static ta_function notice_load;

static void load_recorder(void)
{
    static char path[PATH_MAX + sizeof(TA_RECORDER_FILE)];
    Dl_info own;

    if (!dladdr(path, &own) || strlen(own.dli_fname) >= PATH_MAX)
        return;
    const char *slash = strrchr(own.dli_fname, '/');
    size_t size = slash ? (size_t)(slash + 1 - own.dli_fname) : 0;

    memcpy(path, own.dli_fname, size);
    memcpy(path + size, TA_RECORDER_FILE, sizeof(TA_RECORDER_FILE));
    void *recorder = dlopen(path, RTLD_NOW | RTLD_LOCAL);

    if (recorder)
        *(void **)&notice_load = dlsym(recorder, "__gmon_start__");
    else
        dlerror();
}

/* The first call is before main(), so no other thread makes one. */
__attribute__((constructor)) static void pass_on(void)
{
    static bool tried;

    if (!tried && gnu_get_libc_version && getenv("LD_PRELOAD")) {
        int saved_errno = errno;

        tried = true;
        load_recorder();
        errno = saved_errno;
    } else if (notice_load) {
        notice_load();
    }
}

/* See entry.c. */
TA_EXPORT void ta_preload_library_starts(void) __asm__("__gmon_start__");

void ta_preload_library_starts(void)
{
    pass_on();
}
