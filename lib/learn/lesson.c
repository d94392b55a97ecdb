#include "lib/learn/lesson.h"

#include <string.h>

#include "lib/application/application.h"

/* The runs whose recordings are recent. More count where the next run is less
 * sure to be like the last: its command is new, or inputs take turns. */
#define FEW_RUNS 4
#define MANY_RUNS 16
/* Runs that are recorded after a misfit, unless one has new traffic. It doubles
 * with each misfit, as that traffic may arise only in a new order. */
#define LEAST_PATIENCE 3
#define MOST_DOUBLINGS 4
/* Two fruitless recordings, and none is tried for this long. */
#define REST_S (7 * TA_DAY_S)

static uint32_t hash_word(const void *word, size_t size)
{
    struct ta_hash hash = ta_hash_of(word, size);
    struct ta_wire in = ta_wire_over(&hash, sizeof(hash));

    return ta_wire_u32(&in);
}

uint32_t ta_lesson_words(const struct ta_command *command,
                         uint32_t words[TA_LESSON_WORDS])
{
    uint32_t count = 0;

    words[count++] = hash_word(&command->consulted, sizeof(command->consulted));
    for (const char *rest = command->application.arguments; *rest;) {
        size_t size =
            count + 1 < TA_LESSON_WORDS ? ta_argument_size(rest) : strlen(rest);
        const char *equals = memchr(rest, '=', size);

        if (equals && count + 1 < TA_LESSON_WORDS)
            size = (size_t)(equals + 1 - rest);
        words[count++] = hash_word(rest, size);
        rest += size + (rest[size] == ' ');
    }
    return count;
}

/* Some of a journal's runs, oldest first. */
struct runs {
    const struct ta_journal_entry *at[TA_JOURNAL_ENTRIES];
    size_t count;
};

struct question {
    const struct ta_journal_entry *run;
    bool idle[TA_LESSON_WORDS]; /* words that do not matter */
    double since_s;
};

typedef bool likeness(const struct question *question,
                      const struct ta_journal_entry *other);

/* Keep only those that are alike, if any is. */
static bool narrow(struct runs *runs, const struct question *question,
                   likeness *is_alike)
{
    size_t kept = 0;

    for (size_t i = 0; i < runs->count; i++)
        if (is_alike(question, runs->at[i]))
            runs->at[kept++] = runs->at[i];
    if (kept)
        runs->count = kept;
    return kept;
}

static bool tells_of_traffic(const struct question *question,
                             const struct ta_journal_entry *other)
{
    const struct ta_journal_entry *run = question->run;

    return other->arguments.count == run->arguments.count &&
           other->time_s > run->time_s - TA_LEARNT_DAYS * TA_DAY_S &&
           (other->recording || other->fit == TA_RUN_DID_NOT_FIT ||
            other->fit == TA_RUN_NOT_RECORDED);
}

/* Two runs had the same traffic, so the words in which they differ do not
 * matter. That holds for a value only after the same option. */
static void learn_idle(struct question *question, const uint32_t *a,
                       const uint32_t *b)
{
    const struct ta_numbers *own = &question->run->arguments;
    bool in_context = true;

    for (uint32_t i = 0; i < own->count; i++) {
        if (a[i] != b[i])
            question->idle[i] |= in_context;
        else
            in_context = own->at[i] == a[i];
    }
}

static void find_idle(struct question *question, const struct runs *runs)
{
    for (size_t i = 0; i < runs->count; i++)
        for (size_t k = 0; k < i; k++)
            if (runs->at[i]->recording &&
                runs->at[i]->recording == runs->at[k]->recording)
                learn_idle(question, runs->at[i]->arguments.at,
                           runs->at[k]->arguments.at);
}

static bool has_like_command(const struct question *question,
                             const struct ta_journal_entry *other)
{
    const struct ta_journal_entry *run = question->run;

    for (uint32_t i = 0; i < run->arguments.count; i++)
        if (!question->idle[i] &&
            run->arguments.at[i] != other->arguments.at[i])
            return false;
    return other->ranks == run->ranks && other->time_s >= question->since_s;
}

static bool has_same_folder(const struct question *question,
                            const struct ta_journal_entry *other)
{
    return other->folder == question->run->folder;
}

static bool has_same_words(const struct question *question,
                           const struct ta_journal_entry *other)
{
    const struct ta_numbers *own = &question->run->arguments;

    return !memcmp(own->at, other->arguments.at, own->count * sizeof(*own->at));
}

/* Runs with the very words say most, unless a like run has misfitted since:
 * the input that they share may have changed. */
static bool narrow_to_same_words(struct runs *runs,
                                 const struct question *question)
{
    for (size_t i = runs->count; i--;) {
        if (has_same_words(question, runs->at[i]))
            return narrow(runs, question, has_same_words);
        if (runs->at[i]->fit == TA_RUN_DID_NOT_FIT)
            break;
    }
    return false;
}

static bool is_fruitless(const struct runs *runs,
                         const struct ta_journal_entry *run)
{
    if (runs->count < 2)
        return false;
    const struct ta_journal_entry *last = runs->at[runs->count - 1];

    return runs->at[runs->count - 2]->fit == TA_RUN_NOT_RECORDED &&
           last->fit == TA_RUN_NOT_RECORDED && last->content == run->content &&
           last->time_s > run->time_s - REST_S;
}

/* Is it the recording of one of the runs from first up to end? */
static bool is_among(const struct runs *runs, size_t first, size_t end,
                     uint64_t recording)
{
    while (first < end && runs->at[first]->recording != recording)
        first++;
    return first < end;
}

/* The last run whose traffic no recording has, if one is still sought. */
static const struct ta_journal_entry *open_misfit(const struct runs *runs,
                                                  uint64_t registered)
{
    size_t last = 0;
    unsigned misfits = 0;

    for (size_t i = 0; i < runs->count; i++) {
        uint64_t recording = runs->at[i]->recording;

        if (!recording && runs->at[i]->fit == TA_RUN_DID_NOT_FIT) {
            last = i;
            misfits += misfits <= MOST_DOUBLINGS;
        } else if (recording && recording != registered &&
                   !is_among(runs, 0, i, recording)) {
            misfits = 0;
        }
    }
    return misfits && runs->count - last <= (size_t)LEAST_PATIENCE
                                                << (misfits - 1)
               ? runs->at[last]
               : NULL;
}

static size_t first_of_last(const struct runs *runs, size_t count)
{
    return runs->count > count ? runs->count - count : 0;
}

/* Has a recording come back after another? */
static bool take_turns(const struct runs *runs)
{
    size_t first = first_of_last(runs, MANY_RUNS);
    uint64_t previous = 0;

    for (size_t i = first; i < runs->count; i++) {
        uint64_t recording = runs->at[i]->recording;

        if (recording && recording != previous &&
            is_among(runs, first, i, recording))
            return true;
        previous = recording ? recording : previous;
    }
    return false;
}

static struct ta_lesson recordings_of(const struct runs *runs, size_t last)
{
    struct ta_lesson lesson = {0};

    for (size_t i = runs->count; i-- > first_of_last(runs, last);) {
        uint64_t recording = runs->at[i]->recording;

        if (!recording || is_among(runs, i + 1, runs->count, recording))
            continue;
        if (lesson.recordings == TA_LESSON_RECORDINGS)
            return (struct ta_lesson){.kind = TA_LESSON_VARIED};
        lesson.recording[lesson.recordings++] = recording;
        lesson.kind = TA_LESSON_KNOWN;
    }
    return lesson;
}

static struct ta_lesson recent_recordings(const struct runs *runs, bool is_new)
{
    struct ta_lesson few = recordings_of(runs, FEW_RUNS);
    struct ta_lesson many = recordings_of(runs, MANY_RUNS);

    if (many.kind == TA_LESSON_VARIED)
        return few.recordings == 1 ? few : many;
    return is_new || take_turns(runs) ? many : few;
}

struct ta_lesson ta_lesson_of(const struct ta_journal *journal,
                              const struct ta_journal_entry *run,
                              struct ta_registered registered)
{
    struct question question = {.run = run, .since_s = registered.time_s};
    struct ta_lesson given = {.kind = registered.recording ? TA_LESSON_KNOWN
                                                           : TA_LESSON_NONE,
                              .recording = {registered.recording},
                              .recordings = registered.recording != 0};
    struct runs runs = {0};

    for (; runs.count < journal->count; runs.count++)
        runs.at[runs.count] = &journal->entry[runs.count];
    if (!narrow(&runs, &question, tells_of_traffic))
        return given;
    find_idle(&question, &runs);
    if (!narrow(&runs, &question, has_like_command))
        return given;
    bool ran_here = narrow(&runs, &question, has_same_folder);
    bool ran_so = narrow_to_same_words(&runs, &question);
    const struct ta_journal_entry *misfit =
        open_misfit(&runs, registered.recording);

    if (is_fruitless(&runs, run))
        return (struct ta_lesson){.kind = TA_LESSON_FRUITLESS,
                                  .cause = runs.at[runs.count - 1]};
    if (misfit)
        return (struct ta_lesson){.kind = TA_LESSON_MISFIT, .cause = misfit};
    struct ta_lesson lesson = recent_recordings(&runs, !ran_here || !ran_so);

    return lesson.kind == TA_LESSON_NONE ? given : lesson;
}

const struct ta_journal_entry *
ta_lesson_lost_trial(const struct ta_journal *journal,
                     const struct ta_journal_entry *run, double recorded_s)
{
    for (size_t i = journal->count; i--;) {
        const struct ta_journal_entry *trial = &journal->entry[i];

        if (trial->verdict && trial->ranks == run->ranks &&
            strcmp(trial->algorithm, run->algorithm) == 0)
            return trial->verdict == TA_TRIAL_LOSS &&
                           recorded_s < trial->time_s + trial->elapsed_s
                       ? trial
                       : NULL;
    }
    return NULL;
}
