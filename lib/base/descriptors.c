#include "lib/base/descriptors.h"

#include <limits.h>
#include <sys/syscall.h>
#include <unistd.h>

#define DESCRIPTORS_TRIED 65536

void ta_close_from(int first)
{
#ifdef SYS_close_range
    if (syscall(SYS_close_range, first, UINT_MAX, 0) == 0)
        return;
#endif
    /* Linux before 5.9. */
    long end = sysconf(_SC_OPEN_MAX);

    for (int fd = first; fd < end && fd < DESCRIPTORS_TRIED; fd++)
        close(fd);
}
