/* server.h - all of mapd's state, and its one loop.
 *
 * There is one thread and nothing in it blocks. Each turn, every part says what
 * it waits for (*_watch) and then does what it can (*_step). Clients look at
 * their mappings; a mapping knows only how many clients it has. */
#ifndef TA_MAPD_SERVER_H
#define TA_MAPD_SERVER_H

#include "lib/protocol/status.h"
#include "mapd/cache.h"
#include "mapd/listener.h"
#include "mapd/topology.h"

struct client;
struct mapping;

struct server {
    struct settings_source source;
    struct settings settings;
    struct users users;
    struct cache cache;
    struct topology topology;
    struct listener listener;
    int signals;

    struct client *clients;   /* a list, oldest first */
    struct mapping *mappings; /* the same */
    struct ta_status totals;
    double started_s;
    bool again; /* run another turn without waiting */
};

/* Read the settings. Close the server whatever this returns. */
int server_open(struct server *server, const struct settings_source *source,
                struct ta_error *err);

/* Read the machine now, and wait for it. Otherwise the first request does. */
int server_read_machine(struct server *server, struct ta_error *err);

/* Open the socket and the cache. */
int server_listen(struct server *server, struct ta_error *err);

/* Serve until SIGTERM or SIGINT. */
void server_run(struct server *server);

void server_close(struct server *server);

/* The result points into the server. */
struct ta_status server_status(const struct server *server);

#endif
