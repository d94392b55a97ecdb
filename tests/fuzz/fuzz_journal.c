#include <stdlib.h>

#include "lib/history/trials.h"
#include "lib/learn/lesson.h"
#include "tests/fuzz/fuzz.h"

static void ask_about(const struct ta_journal *journal,
                      const struct ta_journal_entry *run)
{
    struct ta_timings timings = {0};

    if (run->arguments.count && run->arguments.count <= TA_LESSON_WORDS &&
        ta_lesson_of(journal, run, (struct ta_registered){0}).recordings >
            TA_LESSON_RECORDINGS)
        abort();
    ta_lesson_lost_trial(journal, run, 0);
    ta_trial_timings(run, &timings, NULL);
    ta_timings_clear(&timings);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct ta_journal journal;

    if (ta_journal_parse(data, size, &journal, NULL))
        return 0;
    if (journal.count)
        ask_about(&journal, &journal.entry[journal.count - 1]);
    ta_journal_clear(&journal);
    return 0;
}
