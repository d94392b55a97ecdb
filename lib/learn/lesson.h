/* lesson.h - what an application's journal says of the traffic of its next
 * run. docs/learning.md has the rules in words. */
#ifndef TA_LEARN_LESSON_H
#define TA_LEARN_LESSON_H

#include "lib/application/command.h"
#include "lib/history/journal.h"

/* An order must suit this many recordings at most. */
#define TA_LESSON_RECORDINGS 4
#define TA_LESSON_WORDS 256
#define TA_LEARNT_DAYS 90
#define TA_DAY_S 86400.0

/* Hash the words of the command's arguments, and give their count. NAME=VALUE
 * is two words, and what a wrapper consults is one more. */
uint32_t ta_lesson_words(const struct ta_command *command,
                         uint32_t words[TA_LESSON_WORDS]);

enum ta_lesson_kind {
    TA_LESSON_NONE,      /* no like run has been recorded */
    TA_LESSON_KNOWN,     /* it will be one of the recordings */
    TA_LESSON_MISFIT,    /* a recent run had traffic that none has */
    TA_LESSON_VARIED,    /* too many recordings are recent */
    TA_LESSON_FRUITLESS, /* recording it has given nothing */
};

struct ta_lesson {
    enum ta_lesson_kind kind;
    uint64_t recording[TA_LESSON_RECORDINGS]; /* the latest first */
    unsigned recordings;
    const struct ta_journal_entry *cause; /* of a misfit, or fruitless */
};

/* A profile that the user recorded for this very command. It overrules the runs
 * before it. All zeros for none. */
struct ta_registered {
    uint64_t recording;
    double time_s;
};

/* run is the entry that the next run will have. */
struct ta_lesson ta_lesson_of(const struct ta_journal *journal,
                              const struct ta_journal_entry *run,
                              struct ta_registered registered);

/* The trial that switches reordering off for the run, or NULL. recorded_s is
 * when its newest profile was made. */
const struct ta_journal_entry *
ta_lesson_lost_trial(const struct ta_journal *journal,
                     const struct ta_journal_entry *run, double recorded_s);

#endif
