/* client.h - one connection: a request, perhaps a profile, and an answer. */
#ifndef TA_MAPD_CLIENT_H
#define TA_MAPD_CLIENT_H

#include "mapd/server.h"

/* Takes fd. A user who is over the quota is told so at once. */
void client_add(struct server *server, int fd, uid_t uid);

void clients_watch(struct server *server, struct waits *waits);
void clients_step(struct server *server);
void clients_clear(struct server *server);

#endif
