#include "mapd/notify.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define VARIABLE "NOTIFY_SOCKET"
#define READY "READY=1"

int notify_ready(struct ta_error *err)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const char *name = getenv(VARIABLE);
    size_t size = name ? strlen(name) : 0;
    int status = 0;

    if (!size)
        return 0;
    if (size > sizeof(address.sun_path))
        return TA_FAIL(err, TA_EINPUT, "$" VARIABLE " is too long");
    memcpy(address.sun_path, name, size);
    if (*name == '@') /* an abstract socket */
        address.sun_path[0] = '\0';

    int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);

    if (fd < 0 ||
        sendto(fd, READY, strlen(READY), 0, (struct sockaddr *)&address,
               (socklen_t)(offsetof(struct sockaddr_un, sun_path) + size)) < 0)
        status = TA_FAIL_SYSTEM(err, "cannot reach systemd at %s", name);
    if (fd >= 0)
        close(fd);
    unsetenv(VARIABLE);
    return status;
}
