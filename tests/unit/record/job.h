/* job.h - the tallies of a made-up job, through their dumps and into a profile.
 * A failure fails the test. */
#ifndef TA_TESTS_UNIT_RECORD_JOB_H
#define TA_TESTS_UNIT_RECORD_JOB_H

#include "lib/record/tally.h"
#include "tests/unit/runner.h"

#define MOST_RANKS 64

extern struct ta_tally *tally;
extern uint32_t ranks;
/* These three are from collect(). */
extern struct ta_profile *profile;
extern struct ta_warnings warnings;
extern size_t dump_bytes;

/* Each rank's own, or NULL if it is no member. */
struct team {
    struct ta_group *of[MOST_RANKS];
};

void start_job(uint32_t count);
void end_job(void);

/* The group as its i-th member sees it. */
struct ta_group *join(const uint32_t *member, uint32_t size, uint32_t i,
                      bool follows_nodes);
struct team team_of(const uint32_t *member, uint32_t size, bool follows_nodes);
struct team line(uint32_t first, uint32_t stride, uint32_t size);

void call(struct team team, enum ta_operation operation, uint32_t root,
          uint64_t bytes);
/* Each rank sends to the one so many after it. */
void shift(uint32_t by, uint64_t bytes);
void end_epoch(void);

const struct ta_phases *collect(uint32_t ranks_per_node);

#endif
