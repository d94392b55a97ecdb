/* Patterns as text. expand.c turns them into traffic. */
#include "lib/profile/pattern.h"

#include <ctype.h>
#include <inttypes.h>
#include <stddef.h>
#include <string.h>

#include "lib/base/alloc.h"

#define DEFAULT_BYTES 1048576
/* An edge against a face of a block that is 32 cells wide. */
#define DEFAULT_DIAGONALS (1.0 / 32)
#define MAX_LEVELS 22

#define ONLY(rule) (1U << TA_RULE_##rule)
#define HALOS (ONLY(STENCIL) | ONLY(MULTIGRID))
#define ANY_RULE (~0U)

static const char *const rule_names[] = {"stencil",   "multigrid", "alltoall",
                                         "multicast", "tileio",    "training"};
static const char *const split_names[] = {"balanced", "openmpi", "ascending"};
static const char *const guess_names[] = {"always", "regular", "never"};
static const char *const order_names[] = {"last", "first"};
static const char *const truth_names[] = {"no",  "yes", "false", "true",
                                          "off", "on",  "0",     "1"};

/* The index of word among names, or -1. */
static int find_word(struct ta_span word, const char *const *names,
                     size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (ta_span_is(word, names[i]))
            return (int)i;
    return -1;
}

#define FIND(word, names) find_word(word, names, TA_COUNT(names))

static struct ta_pattern defaults(enum ta_rule rule)
{
    struct ta_pattern pattern = {.rule = rule,
                                 .bytes = DEFAULT_BYTES,
                                 .levels = 3,
                                 .stride = 1,
                                 .reach = 7,
                                 .lines = 64};

    for (unsigned a = 0; a < TA_GRID_MAX_AXES; a++) {
        pattern.periodic[a] = true;
        pattern.weight[a] = 1;
    }
    return pattern;
}

int ta_pattern_init(struct ta_pattern *pattern, struct ta_span rule,
                    struct ta_error *err)
{
    int number = FIND(rule, rule_names);

    if (number < 0)
        return TA_FAIL(err, TA_EINPUT,
                       "unknown pattern '%.*s'; there are " TA_PATTERNS,
                       TA_SPAN_ARGS(rule));
    *pattern = defaults((enum ta_rule)number);
    return 0;
}

/* Split "AxBxC". Gives 0 for an empty item or too many. */
static unsigned split_list(struct ta_span list,
                           struct ta_span items[TA_GRID_MAX_AXES])
{
    unsigned count = 0;
    size_t start = 0;

    for (size_t i = 0; i <= list.size; i++) {
        if (i < list.size && list.at[i] != 'x' && list.at[i] != 'X')
            continue;
        if (i == start || count == TA_GRID_MAX_AXES)
            return 0;
        items[count++] =
            ta_span_trim((struct ta_span){list.at + start, i - start});
        start = i + 1;
    }
    return count;
}

/* One item for each axis, or one for all. */
static bool split_by_axis(const struct ta_pattern *pattern, struct ta_span list,
                          struct ta_span items[TA_GRID_MAX_AXES])
{
    unsigned count = split_list(list, items);

    for (unsigned a = 1; count == 1 && a < pattern->axes; a++)
        items[a] = items[0];
    return count && (count == 1 || count == pattern->axes);
}

static bool read_count(struct ta_span text, uint64_t least, uint64_t most,
                       uint32_t *count)
{
    uint64_t value;

    if (!ta_span_u64(text, &value) || value < least || value > most)
        return false;
    *count = (uint32_t)value;
    return true;
}

static bool set_dims(struct ta_pattern *pattern, struct ta_span value)
{
    struct ta_span items[TA_GRID_MAX_AXES];
    uint64_t ranks = 1;

    memset(pattern->extent, 0, sizeof(pattern->extent));
    if (value.size == 2 && tolower((unsigned char)value.at[1]) == 'd') {
        value.size = 1;
        if (!read_count(value, 1, TA_GRID_MAX_AXES, &pattern->axes))
            return false;
    } else {
        pattern->axes = split_list(value, items);
        for (unsigned a = 0; a < pattern->axes; a++) {
            if (!read_count(items[a], 0, TA_MAX_RANKS / ranks,
                            &pattern->extent[a]))
                return false;
            ranks *= pattern->extent[a] ? pattern->extent[a] : 1;
        }
    }
    if (pattern->rule == TA_RULE_MULTICAST)
        return pattern->axes == 1;
    return pattern->rule == TA_RULE_TILEIO ? pattern->axes == 2
                                           : pattern->axes > 0;
}

static bool set_periodic(struct ta_pattern *pattern, struct ta_span value)
{
    struct ta_span items[TA_GRID_MAX_AXES];

    if (!split_by_axis(pattern, value, items))
        return false;
    for (unsigned a = 0; a < pattern->axes; a++) {
        int truth = FIND(items[a], truth_names);

        if (truth < 0)
            return false;
        pattern->periodic[a] = truth % 2;
    }
    return true;
}

static bool set_weights(struct ta_pattern *pattern, struct ta_span value)
{
    struct ta_span items[TA_GRID_MAX_AXES];

    if (!split_by_axis(pattern, value, items))
        return false;
    for (unsigned a = 0; a < pattern->axes; a++)
        if (!ta_span_double(items[a], &pattern->weight[a]) ||
            pattern->weight[a] < 0 || pattern->weight[a] > TA_MAX_WEIGHT)
            return false;
    return true;
}

static bool set_diagonals(struct ta_pattern *pattern, struct ta_span value)
{
    if (ta_span_double(value, &pattern->diagonals))
        return pattern->diagonals >= 0 && pattern->diagonals <= 1;
    int truth = FIND(value, truth_names);

    pattern->diagonals = truth % 2 ? DEFAULT_DIAGONALS : 0;
    return truth >= 0;
}

static bool set_order(struct ta_pattern *pattern, struct ta_span value)
{
    int order = FIND(value, order_names);

    pattern->first_fastest = order == 1;
    return order >= 0;
}

static bool set_split(struct ta_pattern *pattern, struct ta_span value)
{
    int split = FIND(value, split_names);

    pattern->split = split < 0 ? TA_SPLIT_BALANCED : (enum ta_split)split;
    pattern->split_stated = true;
    return split >= 0;
}

static bool set_guess(struct ta_pattern *pattern, struct ta_span value)
{
    int guess = FIND(value, guess_names);

    pattern->guess = guess < 0 ? TA_GUESS_ALWAYS : (enum ta_guess)guess;
    return guess >= 0;
}

static bool set_bytes(struct ta_pattern *pattern, struct ta_span value)
{
    static const char *const units[] = {"",  "k",   "m",   "g",
                                        "b", "kib", "mib", "gib"};
    struct ta_span number = {value.at, 0};

    while (number.size < value.size &&
           isdigit((unsigned char)value.at[number.size]))
        number.size++;
    struct ta_span unit = {value.at + number.size, value.size - number.size};
    int index = FIND(ta_span_trim(unit), units);

    if (index < 0 || !ta_span_u64(number, &pattern->bytes) || !pattern->bytes ||
        pattern->bytes > TA_MAX_PATTERN_BYTES >> (10 * (index % 4)))
        return false;
    pattern->bytes <<= 10 * (index % 4);
    return true;
}

/* Options without a function are whole numbers from 1 to most. */
static const struct option {
    const char *key;
    unsigned rules;
    const char *expected;
    bool (*set)(struct ta_pattern *pattern, struct ta_span value);
    size_t offset;
    uint64_t most;
} options[] = {
#define COUNT(field, most) NULL, NULL, offsetof(struct ta_pattern, field), most
    {"dims", ANY_RULE,
     "1 to 5 extents such as 8x8x8 or 3d (multicast has 1, tileio 2), with at "
     "most 4194304 ranks",
     set_dims, 0, 0},
    {"periodic", HALOS | ONLY(MULTICAST),
     "yes, no, or one for each axis such as 1x1x0", set_periodic, 0, 0},
    {"weights", HALOS | ONLY(ALLTOALL),
     "a number for each axis, such as 1x1x2.5", set_weights, 0, 0},
    {"diagonals", HALOS, "yes, no, or a factor from 0 to 1", set_diagonals, 0,
     0},
    {"order", ~ONLY(MULTICAST), "first or last: the axis that runs fastest",
     set_order, 0, 0},
    {"split", ~ONLY(MULTICAST), "balanced, openmpi or ascending", set_split, 0,
     0},
    {"guess", ~ONLY(MULTICAST), "always, regular or never", set_guess, 0, 0},
    {"bytes", ANY_RULE, "a size such as 4096 or 64k", set_bytes, 0, 0},
    {"levels", ONLY(MULTIGRID), COUNT(levels, MAX_LEVELS)},
    {"stride", ONLY(MULTICAST), COUNT(stride, TA_MAX_RANKS)},
    {"reach", ONLY(MULTICAST), COUNT(reach, TA_MAX_RANKS)},
    {"lines", ONLY(TILEIO), COUNT(lines, UINT32_MAX)},
    {"shuffle", ANY_RULE, COUNT(shuffle, UINT32_MAX)},
#undef COUNT
};

static int unknown_option(const struct ta_pattern *pattern, struct ta_span key,
                          struct ta_error *err)
{
    struct ta_buffer known = {0};

    for (size_t i = 1; i < TA_COUNT(options); i++)
        if (options[i].rules >> pattern->rule & 1)
            ta_buffer_printf(&known, "%s%s", known.size ? ", " : "",
                             options[i].key);
    if (!ta_buffer_check(&known, err))
        ta_error_set(err, TA_EINPUT, "%s has no option '%.*s'; it has %s",
                     rule_names[pattern->rule], TA_SPAN_ARGS(key), known.data);
    ta_buffer_clear(&known);
    return -1;
}

int ta_pattern_set(struct ta_pattern *pattern, struct ta_span key,
                   struct ta_span value, struct ta_error *err)
{
    if (pattern->rule == TA_RULE_TRAINING)
        return ta_training_set(&pattern->training, key, value, err);
    for (size_t i = 0; i < TA_COUNT(options); i++) {
        const struct option *option = &options[i];

        if (!ta_span_is(key, option->key) ||
            !(option->rules >> pattern->rule & 1))
            continue;
        if (option->set
                ? option->set(pattern, value)
                : read_count(value, 1, option->most,
                             (void *)((char *)pattern + option->offset)))
            return 0;
        if (option->set)
            return TA_FAIL(err, TA_EINPUT, "%s is '%.*s'; expected %s",
                           option->key, TA_SPAN_ARGS(value), option->expected);
        return TA_FAIL(err, TA_EINPUT, "%s is '%.*s'; expected 1 to %" PRIu64,
                       option->key, TA_SPAN_ARGS(value), option->most);
    }
    return unknown_option(pattern, key, err);
}

/* Take what stands before the first mark off text. False if there is none. */
static bool cut_at(struct ta_span *text, char mark, struct ta_span *head)
{
    const char *at = text->size ? memchr(text->at, mark, text->size) : NULL;

    if (!at)
        return false;
    *head = (struct ta_span){text->at, (size_t)(at - text->at)};
    *text = (struct ta_span){at + 1, text->size - head->size - 1};
    return true;
}

bool ta_pattern_recognise(struct ta_span text)
{
    struct ta_span rule;

    return cut_at(&text, ':', &rule) && FIND(rule, rule_names) >= 0;
}

static int take_dims(struct ta_pattern *pattern, struct ta_span *text,
                     struct ta_error *err)
{
    unsigned axes = pattern->axes;
    struct ta_span word;

    ta_span_word(text, ",:", &word);
    if (ta_pattern_set(pattern, ta_span_of("dims"), word, err))
        return -1;
    if (axes && pattern->axes != axes)
        return TA_FAIL(err, TA_EINPUT, "the pattern has %u axes, not %u", axes,
                       pattern->axes);
    return 0;
}

int ta_pattern_adjust(struct ta_pattern *pattern, struct ta_span text,
                      struct ta_error *err)
{
    bool training = pattern->rule == TA_RULE_TRAINING;
    struct ta_span word;

    if (!training && take_dims(pattern, &text, err))
        return -1;
    while (ta_span_word(&text, ",:", &word)) {
        struct ta_span key = word;

        if (!cut_at(&word, '=', &key))
            word = ta_span_of("yes");
        if (!training && ta_span_is(key, "dims"))
            return unknown_option(pattern, key, err);
        if (ta_pattern_set(pattern, key, word, err))
            return -1;
    }
    return training ? ta_training_check(&pattern->training, err) : 0;
}

int ta_pattern_parse(struct ta_pattern *pattern, struct ta_span text,
                     struct ta_error *err)
{
    struct ta_span rule = text;

    cut_at(&text, ':', &rule);
    if (ta_pattern_init(pattern, rule, err))
        return -1;
    return ta_pattern_adjust(pattern, text, err);
}

static void format_axes(const struct ta_pattern *pattern, struct ta_buffer *out)
{
    unsigned open = 0;
    unsigned periodic = 0;
    bool weighted = false;

    for (unsigned a = 0; a < pattern->axes; a++) {
        open += !pattern->extent[a];
        periodic += pattern->periodic[a];
        weighted |= pattern->weight[a] != 1;
    }
    if (open == pattern->axes)
        ta_buffer_printf(out, "%ud", open);
    for (unsigned a = 0; open < pattern->axes && a < pattern->axes; a++)
        ta_buffer_printf(out, "%s%u", a ? "x" : "", pattern->extent[a]);
    if (!periodic)
        ta_buffer_puts(out, ",periodic=no");
    for (unsigned a = 0;
         periodic && periodic < pattern->axes && a < pattern->axes; a++)
        ta_buffer_printf(out, "%s%d",
                         a ? "x" : ",periodic=", pattern->periodic[a]);
    for (unsigned a = 0; weighted && a < pattern->axes; a++)
        ta_buffer_printf(out, "%s%.15g",
                         a ? "x" : ",weights=", pattern->weight[a]);
}

void ta_pattern_format(const struct ta_pattern *pattern, struct ta_buffer *out)
{
    const struct ta_pattern plain = defaults(pattern->rule);

    ta_buffer_printf(out, "%s:", rule_names[pattern->rule]);
    if (pattern->rule == TA_RULE_TRAINING) {
        ta_training_format(&pattern->training, out);
        return;
    }
    format_axes(pattern, out);
    if (pattern->diagonals > 0)
        ta_buffer_printf(out, ",diagonals=%.15g", pattern->diagonals);
    if (pattern->first_fastest)
        ta_buffer_puts(out, ",order=first");
    if (pattern->split != plain.split || pattern->split_stated)
        ta_buffer_printf(out, ",split=%s", split_names[pattern->split]);
    if (pattern->guess != plain.guess)
        ta_buffer_printf(out, ",guess=%s", guess_names[pattern->guess]);
    if (pattern->bytes != plain.bytes)
        ta_buffer_printf(out, ",bytes=%" PRIu64, pattern->bytes);
    for (size_t i = 0; i < TA_COUNT(options); i++) {
        uint32_t value;
        uint32_t usual;

        memcpy(&value, (const char *)pattern + options[i].offset,
               sizeof(value));
        memcpy(&usual, (const char *)&plain + options[i].offset, sizeof(usual));
        if (!options[i].set && value != usual)
            ta_buffer_printf(out, ",%s=%u", options[i].key, value);
    }
}

uint32_t ta_pattern_ranks(const struct ta_pattern *pattern)
{
    uint32_t ranks = 1;

    if (pattern->rule == TA_RULE_TRAINING)
        return ta_training_gpus(&pattern->training);
    for (unsigned a = 0; a < pattern->axes; a++)
        ranks *= pattern->extent[a];
    return ranks;
}

struct ta_profile *ta_pattern_profile(const struct ta_pattern *pattern,
                                      struct ta_error *err)
{
    struct ta_buffer text = {0};
    struct ta_profile *profile = NULL;
    bool training = pattern->rule == TA_RULE_TRAINING;

    ta_pattern_format(pattern, &text);
    if (!ta_buffer_check(&text, err))
        profile = ta_profile_create(ta_pattern_ranks(pattern), err);
    if (!profile) {
        ta_buffer_clear(&text);
        return NULL;
    }
    profile->pattern = text.data;
    profile->gpus = training ? profile->ranks : 0;
    return profile;
}
