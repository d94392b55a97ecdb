/* rig.h - mapd's handling of one connection, in the caller's own process, with
 * no socket file, cache or worker. */
#ifndef TA_TEST_MAPD_RIG_H
#define TA_TEST_MAPD_RIG_H

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "mapd/client.h"
#include "mapd/mapping.h"

static inline void rig_open(struct server *server)
{
    *server = (struct server){.users.settings = &server->settings,
                              .cache = {.users = &server->users, .folder = -1}};
    if (settings_parse(&server->settings, ta_span_of(""), "", NULL))
        abort();
    server->settings.quotas[RESOURCE_WORKERS].total = 0;
    topology_init(&server->topology, &server->settings);
    server->topology.stale_s = TA_NO_DEADLINE;
    users_get(&server->users, 0, NULL)->log_full_s = TA_NO_DEADLINE;
}

/* A client sends these bytes, which must fit a socket's buffer, and leaves.
 * True if mapd then holds nothing for it. */
static inline bool rig_serve(struct server *server, const void *bytes,
                             size_t size)
{
    uint64_t held = 0;
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) ||
        write(ends[1], bytes, size) != (ssize_t)size ||
        shutdown(ends[1], SHUT_WR))
        abort();
    client_add(server, ends[0], 0);
    while (server->clients || server->mappings) {
        clients_step(server);
        mappings_schedule(server);
    }
    close(ends[1]);
    for (size_t i = 0; i < RESOURCES; i++)
        held |= server->users.held[i];
    return held == 0;
}

static inline void rig_close(struct server *server)
{
    users_get(&server->users, 0, NULL)->unlogged = 0;
    users_clear(&server->users);
    settings_clear(&server->settings);
}

#endif
