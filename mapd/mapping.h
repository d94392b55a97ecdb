/* mapping.h - one request on its way through a worker, shared by all the
 * clients that ask it. It is cancelled when the last of them leaves. */
#ifndef TA_MAPD_MAPPING_H
#define TA_MAPD_MAPPING_H

#include "mapd/request.h"
#include "mapd/server.h"

enum mapping_state {
    MAPPING_NEEDS_PROFILE, /* any of its clients may bring it */
    MAPPING_RECEIVING,
    MAPPING_QUEUED,
    MAPPING_RUNNING,
    MAPPING_ANSWERED, /* the worker may still be saving for the cache */
};

struct mapping {
    struct mapping *next;
    struct user *user;
    enum mapping_state state;
    unsigned clients;
    double deadline_s;       /* the latest of its clients' */
    struct ta_answer answer; /* the best so far, if it has storage */
    struct ta_error failure; /* which the answer's text may point into */

    struct task task;
    struct ta_buffer request;
    int machine;
    int profile;
    uint64_t profile_bytes; /* held against the user's quota */
    struct process process;
    bool has_worker;
    struct draft profile_draft;
    struct draft answer_draft;
};

/* The mapping that will give this answer, or NULL. */
struct mapping *mapping_find(struct server *server, const struct ta_hash *key);

/* Takes the request's frame. TA_ELIMIT if a quota is used up. */
struct mapping *mapping_create(struct server *server, struct user *user,
                               struct request *request, const struct task *task,
                               struct ta_error *err);

/* A file for the profile's bytes, which the mapping owns; or -1. */
int mapping_receive(struct server *server, struct mapping *mapping,
                    uint64_t bytes, struct ta_error *err);

/* Discard the profile, even if partly received, so that a client resends it. */
void mapping_drop_profile(struct server *server, struct mapping *mapping);

void mappings_watch(struct server *server, struct waits *waits);

/* Hear the workers. */
void mappings_step(struct server *server);

/* Drop what nobody waits for, and start workers: first for whoever has fewest.
 */
void mappings_schedule(struct server *server);

void mappings_clear(struct server *server);

#endif
