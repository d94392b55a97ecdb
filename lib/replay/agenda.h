/* agenda.h - all that a replay does: turns of messages, and collective calls,
 * phase by phase. */
#ifndef TA_REPLAY_AGENDA_H
#define TA_REPLAY_AGENDA_H

#include "lib/replay/script.h"

/* The last is for traffic of no known phase. */
#define TA_AGENDA_PHASES (TA_MAX_PHASES + 1)

struct ta_turn {
    uint32_t phase;
    /* In each step a rank receives before it sends. The pairs have no cycle. */
    bool relayed;
    struct ta_script script;
};

/* A phase is played in passes. Each goes through its turns and then its calls,
 * and takes one step or makes one call of those that are due. All ranks keep
 * that one order, so none can wait for another in a circle. */
struct ta_agenda {
    uint32_t ranks;
    uint64_t passes[TA_AGENDA_PHASES];
    struct ta_turn *turns; /* by phase */
    uint32_t turn_count;
    struct ta_calls *calls; /* by phase, at the sizes and counts to be made */
    uint32_t calls_count;
    const struct ta_phases *recorded; /* the profile's, for its communicators */
};

/* `scale` times the profile's traffic, with the kinds weighted as it says. One
 * with only totals gives one turn. The profile must outlive the agenda. */
int ta_agenda_write(const struct ta_profile *profile, double scale,
                    struct ta_agenda *agenda, struct ta_error *err);

/* What the agenda sends, with its calls counted as by ta_profile_total(). */
struct ta_traffic *ta_agenda_traffic(const struct ta_agenda *agenda,
                                     struct ta_error *err);

/* Of `count` steps or calls, `done` were in earlier passes. Is one in this? */
static inline bool ta_agenda_is_due(uint64_t count, uint64_t done,
                                    uint64_t pass, uint64_t passes)
{
    return (done + 1) * passes <= count * (pass + 1);
}

/* The room that a member needs, to send and again to receive. */
uint64_t ta_agenda_call_bytes(const struct ta_collective *call);

/* Accepts one that is all zeros. */
void ta_agenda_clear(struct ta_agenda *agenda);

#endif
