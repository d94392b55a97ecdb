/* steps.h - the record that each step leaves in HOME/steps, for `explain`.
 * HOME is the user's topoaware home. */
#ifndef TA_HISTORY_STEPS_H
#define TA_HISTORY_STEPS_H

#include <stddef.h>
#include <stdint.h>

#include "lib/protocol/message.h"

/* The oldest records go first. A family is one job, or one whole job array,
 * so that neither pushes out the records of other jobs. */
#define TA_STEPS_KEPT 512
#define TA_STEPS_KEPT_A_FAMILY 64
#define TA_STEPS_KEPT_BYTES 67108864

/* The ranks ran as answer.node_of says if verdict.applied, and else in block
 * order by request.counts. The answer has an order unless it has a cause. */
struct ta_step_record {
    struct ta_request request;
    struct ta_answer answer;
    struct ta_verdict verdict;
};

/* Fill the empty buffer out with what its file holds. */
void ta_step_record_encode(struct ta_buffer *out,
                           const struct ta_step_record *record);

/* Replace any record of the same step, and drop old ones. */
int ta_steps_write(const char *home, const struct ta_step_record *record,
                   struct ta_error *err);

struct ta_step_entry {
    uint32_t job;
    uint32_t step;
    uint32_t component;
    uint32_t family; /* the array's id, else the job's */
    double time_s;   /* of the record, since 1970 */
    uint64_t bytes;
};

/* The records, oldest first; none if the folder is missing. Free *entries. */
int ta_steps_list(const char *home, struct ta_step_entry **entries,
                  size_t *count, struct ta_error *err);

/* Both check the order against the counts. Release the result with
 * ta_step_record_clear(), which accepts one that is all zeros. */
int ta_steps_read(const char *home, const struct ta_step_entry *entry,
                  struct ta_step_record *record, struct ta_error *err);
int ta_step_record_parse(const void *bytes, size_t size,
                         struct ta_step_record *record, struct ta_error *err);
void ta_step_record_clear(struct ta_step_record *record);

#endif
