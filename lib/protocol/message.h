/* message.h - what the plugin, its child and mapd say about one step.
 *
 * The plugin spawns TA_CHILD_PATH with no arguments, the user's environment,
 * one end of a socketpair as descriptor 0, and /dev/null as 1 and 2. Then:
 *
 *   plugin -> child   request
 *   child  -> plugin  answer, within the request's time limit unless a file
 *                     system stalls; the spawned process then exits at once
 *   plugin -> child   verdict, and the plugin closes its end
 *
 * A detached copy of the child takes the verdict and writes the step record,
 * so the plugin never waits for the user's home. For the end of a run that is
 * watched, see lib/launch/watch.h.
 *
 * Start each structure from zeros. A string may be NULL when encoding; after
 * decoding it is "" if absent. Encoding appends a whole frame to out: check
 * that with ta_buffer_check(). Decoding takes a frame's body and copies it.
 */
#ifndef TA_PROTOCOL_MESSAGE_H
#define TA_PROTOCOL_MESSAGE_H

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/hash.h"
#include "lib/cost/score.h"
#include "lib/protocol/fields.h"

#define TA_CHILD_PATH TA_PKGLIBEXECDIR "/topoaware-child"
#define TA_DEFAULT_SOCKET "/run/topoaware/mapd.sock"
#define TA_DEFAULT_DAEMON_USER "topoaware"
#define TA_DEFAULT_TIME_LIMIT_S 10.0

struct ta_request {
    const char *socket;      /* "" for TA_DEFAULT_SOCKET */
    const char *daemon_user; /* trusted beside root; "" for the default */
    double time_limit_s;     /* from now; 0 for the default */
    const char *machine;     /* a file, on which the child itself maps */
    bool alone;              /* it also does if no mapd answers */

    bool coupled; /* the step has other components */
    uint32_t job;
    uint32_t step;
    uint32_t component;     /* of a heterogeneous step, else 0 */
    uint32_t array_job;     /* the id that an array's tasks share, else 0 */
    const char *array_task; /* the task's index in it, else "" */
    /* Since 1970; 0 if unknown. With the id, the start names a run of a job. */
    uint64_t job_start_s;
    uint64_t job_end_s; /* at the latest */
    const char *partition;
    const char *nodes; /* a Slurm hostlist, in the step's order */
    /* Ranks on each node. The baseline is block: the first counts.at[0]
     * ranks on the first node, and so on. */
    struct ta_numbers counts;
    struct ta_strings argv;
    const char *folder; /* where argv starts; "" for srun's own */

    /* As the user gave them. "" finds the profile by argv, and takes the
     * site's default for the others. */
    const char *profile;
    const char *algorithm;
    const char *objective;
    const char *effort;
    bool pin_first;    /* rank 0 stays on the first node */
    bool whole_nodes;  /* each node's ranks stay together */
    bool single_ranks; /* the user lets them move, even in a training job */
    const char *whole_nodes_why; /* for the user */
    const char *pmi;             /* "pmi2", "pmix", ...: for messages */
    uint32_t pmi_bytes;          /* the longest PMI map allowed; 0 for any */
    bool pmi_renumbers;          /* as in pmi_map.h; only the plugin can */
    bool advisory;               /* the order will be reported, not applied */
    bool cray_only; /* the order reaches only a program of Cray MPICH */
    bool keep;      /* the job's first answer for this step holds */
    bool learn;     /* see lib/learn */
    /* A run of a trial: it takes what was learnt, whatever an earlier trial
     * found or the job got first. */
    bool trial;
    /* The plugin can wait for no new order. The child asks nobody, and unless
     * the job has an answer already, refuses with this excuse. */
    bool record_only;
    const char *excuse;

    struct ta_hash profile_hash; /* set by the child, for mapd */
    void *storage;               /* of a decoded message */
};

/* Why there is no order. These numbers are on the wire and in files. */
enum ta_cause {
    TA_CAUSE_NONE,
    TA_CAUSE_REQUEST, /* malformed, or a wrong option */
    TA_CAUSE_LIMIT,   /* larger than the site allows */
    TA_CAUSE_BUSY,    /* a quota is used up */
    TA_CAUSE_PROFILE, /* missing, corrupt, or for another rank count */
    TA_CAUSE_TIMEOUT,
    TA_CAUSE_WORKER, /* it crashed or ran out of memory */
    TA_CAUSE_PMI,    /* no better order fits the PMI map */
    TA_CAUSE_DAEMON, /* absent, untrusted, garbled or failing */
    TA_CAUSES,
};

/* A short word; "other" for a cause from a later release. */
const char *ta_cause_name(uint32_t cause);

struct ta_answer {
    uint32_t cause;      /* an enum ta_cause; with one, there is no order */
    const char *refusal; /* with a cause: one line of why */

    struct ta_numbers node_of; /* each rank's index in the node list */
    /* The first node's ranks, then the second's, and so on, each in order of
     * locality. Empty when there was no time for it. */
    struct ta_numbers by_locality;
    /* With it, each rank's two of lib/binding/spread.h; empty if all alike. */
    struct ta_numbers loads;
    struct ta_score before;
    struct ta_score after;
    bool cut_short;
    bool follows_nodes; /* so only whole nodes moved, though all were free to */
    uint32_t gpus;      /* those of a training job's profile; else 0 */
    uint32_t follow;    /* what the tasks need, of lib/launch/follow.h */
    bool cached;
    bool lasting;  /* of a worker's refusal: another run would give it too */
    bool advisory; /* the site or the request says: keep block */
    struct ta_strings notes; /* short remarks for the user's line */

    const char *profile;     /* its name, once it was found */
    const char *profile_why; /* how it was chosen */
    struct ta_hash profile_hash;
    const char *profile_path; /* of a learnt one, which has no name */
    const char *no_profile;   /* why the order is only the topology's */
    const char *learning;     /* a remark for the user's line */
    const char *watch;        /* the run's folder; see lib/launch/watch.h */

    /* What the mapper was given, with the site's defaults filled in. */
    const char *algorithm;
    const char *objective;
    const char *effort;
    struct ta_numbers pins;
    const char *machine;  /* a file on mapd's node, "slurm" or "none" */
    const char *topology; /* which of several, or "" */
    const char *routing;  /* the site's choice, or "" */
    const char *assume;   /* the same */
    bool fitted;          /* the best order did not fit request.pmi_bytes */
    uint32_t step;        /* under request.keep, the step that got it first */

    void *storage;
};

struct ta_verdict {
    bool applied;       /* else the step ran in block order */
    const char *line;   /* what the user was told, after "topoaware: " */
    const char *reason; /* why block was kept */
    void *storage;
};

void ta_request_encode(struct ta_buffer *out, const struct ta_request *request);
void ta_answer_encode(struct ta_buffer *out, const struct ta_answer *answer);
void ta_verdict_encode(struct ta_buffer *out, const struct ta_verdict *verdict);

/* An answer that a worker may still improve on, as TA_FRAME_BETTER. */
void ta_answer_encode_better(struct ta_buffer *out,
                             const struct ta_answer *answer);

/* A decoded request has counts above 0, within the limits on nodes and ranks,
 * unless it is record_only. */
int ta_request_decode(const void *body, size_t size, struct ta_request *request,
                      struct ta_error *err);
int ta_answer_decode(const void *body, size_t size, struct ta_answer *answer,
                     struct ta_error *err);
int ta_verdict_decode(const void *body, size_t size, struct ta_verdict *verdict,
                      struct ta_error *err);

/* Free what decoding allocated. Each accepts one that is all zeros. */
void ta_request_clear(struct ta_request *request);
void ta_answer_clear(struct ta_answer *answer);
void ta_verdict_clear(struct ta_verdict *verdict);

/* The sum of the counts. */
uint64_t ta_request_ranks(const struct ta_request *request);

/* Is it an order that was made with no profile? */
static inline bool ta_answer_lacks_profile(const struct ta_answer *answer)
{
    return answer->no_profile && *answer->no_profile;
}

/* Why only whole nodes could move, or NULL if single ranks could. */
const char *ta_answer_whole_nodes_why(const struct ta_answer *answer,
                                      const struct ta_request *request);

/* Does an answer with no cause keep each node's count and the pin on rank 0,
 * and list each node's own ranks in by_locality? */
int ta_answer_check(const struct ta_answer *answer,
                    const struct ta_request *request, struct ta_error *err);

#endif
