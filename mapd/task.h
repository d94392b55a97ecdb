/* task.h - what mapd and its workers say to each other. Both are of one build.
 *
 * `mapd-worker map` reads a task and a request from its socket, and writes any
 * number of better answers and then the final one. `mapd-worker survey` reads
 * a task, writes the machine's text to WORKER_MACHINE, and sends a survey. */
#ifndef TA_MAPD_TASK_H
#define TA_MAPD_TASK_H

#include "lib/machine/machine.h"
#include "lib/protocol/message.h"

/* A worker's descriptors. Those that it does not need are /dev/null. */
enum worker_fd {
    WORKER_SOCKET = 0,
    WORKER_PROFILE = 3,
    WORKER_MACHINE,
    WORKER_SAVE_PROFILE, /* left empty if it cannot be written whole */
    WORKER_SAVE_ANSWER,  /* the same */
    WORKER_FDS,
};

#define MACHINE_FROM_SLURM "slurm"
#define MACHINE_NONE "none"

struct task {
    /* These bear on the answer. */
    const char *machine; /* a path, MACHINE_FROM_SLURM or MACHINE_NONE */
    struct ta_hash machine_hash;
    const char *topology;
    const char *routing;
    const char *assume;
    const char *note; /* for the user */

    double deadline_s;
    uint32_t threads;
    uint64_t memory_bytes;
    bool sandbox;
    bool
        profile_has_checksum; /* it comes from the cache, not from the client */
    const char *profile_name;
    struct ta_hash profile_key;
    struct ta_hash answer_key;

    /* For a survey. */
    const char *scontrol;
    const char *partitions;

    void *storage; /* free() it after decoding */
};

struct survey {
    const char *failure; /* "" if the machine is sound */
    struct ta_hash hash;
    /* As in the task, but MACHINE_NONE if Slurm has no topology. */
    const char *machine;
    const char *routing;
    const char *assume;
    uint32_t nodes; /* in the default topology */
    const char *partitions;
    struct ta_strings warnings;
    void *storage; /* free() it after decoding */
};

struct ta_machine_options task_machine_options(const struct task *task);

/* Would every later run give the same? Only such an answer may be reused. */
bool task_is_final(const struct ta_answer *answer);

void task_encode(struct ta_buffer *out, const struct task *task);
int task_decode(const void *body, size_t size, struct task *task,
                struct ta_error *err);
void survey_encode(struct ta_buffer *out, const struct survey *survey);
int survey_decode(const void *body, size_t size, struct survey *survey,
                  struct ta_error *err);

#endif
