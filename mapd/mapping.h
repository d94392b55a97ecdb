/* mapping.h - one request on its way through a worker, shared by all the
 * clients that ask it. When the last of them leaves, it is cancelled or kept
 * (background.h). */
#ifndef TA_MAPD_MAPPING_H
#define TA_MAPD_MAPPING_H

#include "mapd/pace.h"
#include "mapd/request.h"
#include "mapd/server.h"

enum mapping_state {
    MAPPING_NEEDS_PROFILE, /* any of its clients may bring it */
    MAPPING_RECEIVING,
    MAPPING_QUEUED,
    MAPPING_RUNNING,
    MAPPING_ANSWERED, /* the worker may still be saving for the cache */
    MAPPING_RELEASED, /* it waits only for its worker's end */
};

/* What is to follow once its clients have left. */
enum sequel {
    SEQUEL_NONE,
    SEQUEL_FINISH,   /* the time limit cut the search short */
    SEQUEL_REMEMBER, /* another run would end the same way */
};

struct kept {
    bool is_kept;
    bool in_background; /* its worker is */
    uint64_t bytes;     /* held against the user's quota */
    struct pace pace;
    double until_s;
    double left_s; /* of the time for searching in the background */
};

struct mapping {
    struct mapping *next;
    struct user *user;
    enum mapping_state state;
    unsigned clients;
    double deadline_s; /* the latest of its clients' */
    double limit_s;    /* the time limit that its search was given */
    uint32_t ranks;
    enum sequel sequel;
    struct kept kept;
    struct ta_answer answer; /* the best so far, if it has storage */
    struct ta_error failure; /* which the answer's text may point into */

    struct task task;
    struct ta_buffer request;
    int machine;
    int profile;
    uint64_t profile_bytes; /* held against the user's quota */
    struct process process;
    bool has_worker;
    bool holds_worker; /* against the quota: not once it is told to stop */
    struct draft profile_draft;
    struct draft answer_draft;
};

static inline bool mapping_has_order(const struct mapping *mapping)
{
    return mapping->answer.storage && !mapping->answer.cause;
}

/* The mapping that will answer a request with this time limit, or NULL. */
struct mapping *mapping_find(struct server *server, const struct task *task,
                             double limit_s);

/* Takes the request's frame. TA_ELIMIT if a quota is used up. */
struct mapping *mapping_create(struct server *server, struct user *user,
                               struct request *request, const struct task *task,
                               struct ta_error *err);

/* A file for the profile's bytes, which the mapping owns; or -1. */
int mapping_receive(struct server *server, struct mapping *mapping,
                    uint64_t bytes, struct ta_error *err);

/* Discard the profile, even if partly received, so that a client resends it. */
void mapping_drop_profile(struct server *server, struct mapping *mapping);

/* Give back the quota of its worker; or all else that it holds. */
void mapping_release_worker(struct server *server, struct mapping *mapping);
void mapping_release(struct server *server, struct mapping *mapping);

/* Set the counts of those that wait, and of those in the background. */
void mappings_count(const struct server *server, struct ta_status *status);

void mappings_watch(struct server *server, struct waits *waits);

/* Hear the workers. */
void mappings_step(struct server *server);

/* Drop or keep what nobody waits for, and start workers: first for whoever has
 * fewest, and last in the background. */
void mappings_schedule(struct server *server);

void mappings_clear(struct server *server);

#endif
