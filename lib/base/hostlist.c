/* A name is split at its last run of digits, however it was written, so
 * n1[0-9] and n[10-19] are the same range. */
#include "lib/base/hostlist.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/names.h"

#define MAX_DIGITS 18         /* any such number fits in 64 bits */
#define SLURM_MAX_RANGE 65536 /* Slurm refuses a longer range */

/* Names that differ only in a number of a fixed length. */
struct range {
    uint64_t first;
    uint32_t count;
    uint32_t index; /* of its first name in the list */
    uint32_t stem;
    uint32_t digits; /* 0 for a name with no number */
};

struct ta_hostlist {
    struct ta_names *stems; /* the text before the number, NUL, the rest */
    struct range *ranges;
    size_t range_count;
    size_t range_capacity;
    struct range *sorted; /* once indexed */
    uint32_t count;
};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static struct ta_span part(const char *from, const char *to)
{
    return (struct ta_span){from, (size_t)(to - from)};
}

static uint32_t digits_of(uint64_t number)
{
    uint32_t digits = 1;

    for (; number >= 10; number /= 10)
        digits++;
    return digits;
}

static void put_number(char *at, uint64_t number, uint32_t digits)
{
    for (; digits > 0; number /= 10)
        at[--digits] = (char)('0' + number % 10);
}

/* Fill in the number of a name that fits, and return the size of its stem. */
static size_t split(struct ta_span name, char stem[TA_HOST_BYTES],
                    struct range *range)
{
    size_t end = name.size;

    while (end > 0 && !is_digit(name.at[end - 1]))
        end--;
    size_t start = end;

    while (start > 0 && end - start < MAX_DIGITS &&
           is_digit(name.at[start - 1]))
        start--;
    range->digits = (uint32_t)(end - start);
    ta_span_u64(part(name.at + start, name.at + end), &range->first);
    memcpy(stem, name.at, start);
    stem[start] = '\0';
    memcpy(stem + start + 1, name.at + end, name.size - end);
    return name.size - range->digits + 1;
}

struct ta_hostlist *ta_hostlist_create(struct ta_error *err)
{
    struct ta_hostlist *list = ta_alloc(1, sizeof(*list), err);

    if (!list)
        return NULL;
    list->stems = ta_names_create(err);
    if (list->stems)
        return list;
    free(list);
    return NULL;
}

void ta_hostlist_destroy(struct ta_hostlist *list)
{
    if (!list)
        return;
    ta_names_destroy(list->stems);
    free(list->ranges);
    free(list->sorted);
    free(list);
}

bool ta_hostlist_is_name(struct ta_span name)
{
    for (size_t i = 0; i < name.size; i++) {
        char c = name.at[i];

        if (!is_digit(c) && !((c | 0x20) >= 'a' && (c | 0x20) <= 'z') &&
            !(c && strchr("-_.:+@/%~", c)))
            return false;
    }
    return name.size > 0 && name.size <= TA_MAX_NAME_BYTES;
}

static int too_long(struct ta_span name, struct ta_error *err)
{
    return TA_FAIL(err, TA_ELIMIT, "the name '%.*s...' is over %d bytes long",
                   TA_SPAN_ARGS(name), TA_MAX_NAME_BYTES);
}

static int too_many(struct ta_error *err)
{
    return TA_FAIL(err, TA_ELIMIT, "a list has more than the limit of %d names",
                   TA_MAX_NODES);
}

/* Append name and the count - 1 after it, whose numbers are as long. */
static int append(struct ta_hostlist *list, struct ta_span name, uint64_t count,
                  struct ta_error *err)
{
    struct range range = {.count = (uint32_t)count, .index = list->count};
    char stem[TA_HOST_BYTES];

    if (name.size > TA_MAX_NAME_BYTES)
        return too_long(name, err);
    if (!ta_hostlist_is_name(name))
        return TA_FAIL(
            err, TA_EINPUT,
            "'%.*s' is not a name: use letters, digits and -_.:+@/%%~",
            TA_SPAN_ARGS(name));
    if (count > TA_MAX_NODES - list->count)
        return too_many(err);
    if (ta_names_add(list->stems, stem, split(name, stem, &range), &range.stem,
                     err) ||
        ta_grow(&list->ranges, &list->range_capacity, list->range_count + 1,
                sizeof(range), err))
        return -1;
    struct range *last = list->ranges + list->range_count - (list->count > 0);

    if (list->count > 0 && last->stem == range.stem &&
        last->digits == range.digits &&
        last->first + last->count == range.first)
        last->count += range.count;
    else
        list->ranges[list->range_count++] = range;
    list->count += range.count;
    return 0;
}

int ta_hostlist_add_name(struct ta_hostlist *list, struct ta_span name,
                         struct ta_error *err)
{
    return append(list, name, 1, err);
}

/* N or LOW-HIGH, from inside brackets. */
struct bounds {
    uint64_t low;
    uint64_t high;
    uint32_t width;
};

static int parse_bounds(struct ta_span text, struct bounds *bounds,
                        struct ta_error *err)
{
    const char *dash = memchr(text.at, '-', text.size);
    struct ta_span low = ta_span_trim(dash ? part(text.at, dash) : text);
    struct ta_span high =
        dash ? ta_span_trim(part(dash + 1, text.at + text.size)) : low;

    if (low.size > MAX_DIGITS || high.size > MAX_DIGITS ||
        !ta_span_u64(low, &bounds->low) || !ta_span_u64(high, &bounds->high))
        return TA_FAIL(err, TA_EINPUT,
                       "'%.*s' in brackets is not a number or a range such as "
                       "01-16",
                       TA_SPAN_ARGS(text));
    if (bounds->low > bounds->high)
        return TA_FAIL(err, TA_EINPUT, "the range %.*s runs backwards",
                       TA_SPAN_ARGS(text));
    if (bounds->high - bounds->low >= TA_MAX_NODES)
        return too_many(err);
    bounds->width = (uint32_t)low.size;
    return 0;
}

/* The name being built from one item of an expression. */
struct draft {
    struct ta_hostlist *list;
    char text[TA_HOST_BYTES + MAX_DIGITS];
};

static int add_rest(struct draft *draft, size_t used, struct ta_span rest,
                    uint64_t count, struct ta_error *err);

static int add_numbers(struct draft *draft, size_t used, struct bounds bounds,
                       struct ta_span rest, struct ta_error *err)
{
    bool is_last = true;

    for (size_t i = 0; i < rest.size; i++)
        is_last = is_last && !is_digit(rest.at[i]);
    for (uint64_t number = bounds.low; number <= bounds.high;) {
        uint32_t digits = digits_of(number);
        uint64_t end = 1;

        if (digits < bounds.width)
            digits = bounds.width;
        for (uint32_t d = 0; d < digits; d++)
            end *= 10;
        if (end > bounds.high)
            end = bounds.high + 1;
        if (!is_last)
            end = number + 1;
        put_number(draft->text + used, number, digits);
        if (add_rest(draft, used + digits, rest, end - number, err))
            return -1;
        number = end;
    }
    return 0;
}

/* Complete the first `used` bytes of the draft in every way that rest gives.
 * Each bracket adds a byte, so a name's length bounds the recursion. */
static int add_rest(struct draft *draft, size_t used, struct ta_span rest,
                    uint64_t count, struct ta_error *err)
{
    const char *end = rest.at + rest.size;
    const char *open = memchr(rest.at, '[', rest.size);
    size_t plain = open ? (size_t)(open - rest.at) : rest.size;

    if (used + plain > TA_MAX_NAME_BYTES)
        return too_long(used ? (struct ta_span){draft->text, used} : rest, err);
    memcpy(draft->text + used, rest.at, plain);
    used += plain;
    if (!open)
        return append(draft->list, (struct ta_span){draft->text, used}, count,
                      err);
    const char *close = memchr(open, ']', (size_t)(end - open));

    if (!close)
        return TA_FAIL(err, TA_EINPUT, "'%.*s' has no closing bracket",
                       TA_SPAN_ARGS(rest));
    for (const char *at = open + 1; at <= close;) {
        const char *comma = memchr(at, ',', (size_t)(close - at));
        const char *stop = comma ? comma : close;
        struct bounds bounds;

        if (parse_bounds(part(at, stop), &bounds, err) ||
            add_numbers(draft, used, bounds, part(close + 1, end), err))
            return -1;
        at = stop + 1;
    }
    return 0;
}

/* Brackets multiply, so count an item's names before making any. */
static int check_room(const struct ta_hostlist *list, struct ta_span item,
                      struct ta_error *err)
{
    const char *end = item.at + item.size;
    const char *start = NULL; /* of a range, inside brackets */
    uint64_t product = 1;
    uint64_t sum = 0;

    for (const char *at = item.at; at < end; at++) {
        struct bounds bounds;

        if (!start && *at == '[')
            start = at + 1;
        if (!start || (*at != ',' && *at != ']'))
            continue;
        if (parse_bounds(part(start, at), &bounds, err))
            return -1;
        sum += bounds.high - bounds.low + 1;
        if (product * sum > TA_MAX_NODES - list->count)
            return too_many(err);
        start = *at == ',' ? at + 1 : NULL;
        if (!start) {
            product *= sum;
            sum = 0;
        }
    }
    return 0;
}

int ta_hostlist_add(struct ta_hostlist *list, struct ta_span text,
                    struct ta_error *err)
{
    struct draft draft = {.list = list};
    bool inside = false;
    size_t start = 0;

    for (size_t i = 0; text.size && i <= text.size; i++) {
        if (i < text.size) {
            char c = text.at[i];

            inside = c == '[' || (inside && c != ']');
            if (inside || (c != ',' && c != ' ' && (c < '\t' || c > '\r')))
                continue;
        }
        struct ta_span item = part(text.at + start, text.at + i);

        if (item.size &&
            (check_room(list, item, err) || add_rest(&draft, 0, item, 1, err)))
            return -1;
        start = i + 1;
    }
    return 0;
}

struct ta_hostlist *ta_hostlist_parse(struct ta_span text, struct ta_error *err)
{
    struct ta_hostlist *list = ta_hostlist_create(err);

    if (list && ta_hostlist_add(list, text, err)) {
        ta_hostlist_destroy(list);
        return NULL;
    }
    return list;
}

uint32_t ta_hostlist_count(const struct ta_hostlist *list)
{
    return list->count;
}

static const char *suffix_of(const char *stem)
{
    return stem + strlen(stem) + 1;
}

static size_t spell(const struct ta_hostlist *list, const struct range *range,
                    uint32_t offset, char *name)
{
    const char *stem = ta_names_get(list->stems, range->stem);
    char *number = stpcpy(name, stem);

    put_number(number, range->first + offset, range->digits);
    return (size_t)(stpcpy(number + range->digits, suffix_of(stem)) - name);
}

size_t ta_hostlist_name(const struct ta_hostlist *list, uint32_t index,
                        char name[TA_HOST_BYTES])
{
    size_t low = 0;

    for (size_t high = list->range_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;

        if (list->ranges[middle].index <= index)
            low = middle;
        else
            high = middle;
    }
    return spell(list, &list->ranges[low], index - list->ranges[low].index,
                 name);
}

const char **ta_hostlist_expand(const struct ta_hostlist *list,
                                struct ta_error *err)
{
    size_t bytes = ((size_t)list->count + 1) * sizeof(char *);
    char name[TA_HOST_BYTES];

    for (size_t r = 0; r < list->range_count; r++)
        bytes += list->ranges[r].count *
                 (spell(list, &list->ranges[r], 0, name) + 1);
    const char **names = ta_alloc(bytes, 1, err);

    if (!names)
        return NULL;
    char *text = (char *)(names + list->count + 1);

    for (size_t r = 0; r < list->range_count; r++)
        for (uint32_t i = 0; i < list->ranges[r].count; i++) {
            names[list->ranges[r].index + i] = text;
            text += spell(list, &list->ranges[r], i, text) + 1;
        }
    return names;
}

/* The numbers of the ranges from `at` up to `end`, which share a stem. */
static void write_numbers(const struct range *at, const struct range *end,
                          struct ta_buffer *out)
{
    for (const char *comma = ""; at < end;) {
        uint64_t low = at->first;
        uint64_t next = low + at->count;
        uint32_t width = at->digits;

        /* 8-10 goes on to longer numbers. */
        for (at++; at < end && at->first == next && at->digits > width &&
                   at->digits == digits_of(next);
             at++)
            next += at->count;
        for (; low < next; low += SLURM_MAX_RANGE, comma = ",") {
            uint64_t stop =
                next - low > SLURM_MAX_RANGE ? low + SLURM_MAX_RANGE : next;

            ta_buffer_printf(out, "%s%0*" PRIu64, comma, (int)width, low);
            if (stop - low > 1)
                ta_buffer_printf(out, "-%0*" PRIu64, (int)width, stop - 1);
        }
    }
}

void ta_hostlist_write(const struct ta_hostlist *list, struct ta_buffer *out)
{
    char name[TA_HOST_BYTES];

    for (size_t r = 0, end = 0; r < list->range_count; r = end) {
        const struct range *range = &list->ranges[r];
        const char *stem = ta_names_get(list->stems, range->stem);
        /* Slurm before 23.02.5 takes no text after the last bracket. */
        bool brackets = range->digits && !*suffix_of(stem);

        for (end = r + 1; brackets && end < list->range_count &&
                          list->ranges[end].stem == range->stem;)
            end++;
        if (brackets && (end - r > 1 || range->count > 1)) {
            ta_buffer_printf(out, "%s%s[", r ? "," : "", stem);
            write_numbers(range, list->ranges + end, out);
            ta_buffer_puts(out, "]");
            continue;
        }
        for (uint32_t i = 0; i < range->count; i++) {
            spell(list, range, i, name);
            ta_buffer_printf(out, "%s%s", r || i ? "," : "", name);
        }
    }
}

int ta_hostlist_compress(const char *const *names, size_t count,
                         struct ta_buffer *out, struct ta_error *err)
{
    struct ta_hostlist *list = ta_hostlist_create(err);
    int status = list ? 0 : -1;

    for (size_t i = 0; !status && i < count; i++)
        status = append(list, ta_span_of(names[i]), 1, err);
    if (!status) {
        ta_hostlist_write(list, out);
        status = ta_buffer_check(out, err);
    }
    ta_hostlist_destroy(list);
    return status;
}

/* Ranges that share a name compare equal. */
static int compare_names(const void *left, const void *right)
{
    const struct range *a = left;
    const struct range *b = right;

    if (a->stem != b->stem)
        return a->stem < b->stem ? -1 : 1;
    if (a->digits != b->digits)
        return a->digits < b->digits ? -1 : 1;
    return (a->first >= b->first + b->count) -
           (b->first >= a->first + a->count);
}

static int compare_starts(const void *left, const void *right)
{
    struct range a = *(const struct range *)left;
    struct range b = *(const struct range *)right;

    a.count = b.count = 1;
    return compare_names(&a, &b);
}

int ta_hostlist_index(struct ta_hostlist *list, struct ta_error *err)
{
    char name[TA_HOST_BYTES];

    free(list->sorted);
    list->sorted =
        ta_copy(list->ranges, list->range_count, sizeof(*list->ranges), err);
    if (!list->sorted)
        return -1;
    qsort(list->sorted, list->range_count, sizeof(*list->sorted),
          compare_starts);
    for (size_t r = 1; r < list->range_count; r++)
        if (!compare_names(&list->sorted[r - 1], &list->sorted[r])) {
            spell(list, &list->sorted[r], 0, name);
            return TA_FAIL(err, TA_EINPUT, "%s is listed twice", name);
        }
    return 0;
}

uint32_t ta_hostlist_find(const struct ta_hostlist *list, struct ta_span name)
{
    struct range key = {.count = 1};
    char stem[TA_HOST_BYTES];

    if (name.size > TA_MAX_NAME_BYTES)
        return TA_NO_HOST;
    key.stem = ta_names_find(list->stems, stem, split(name, stem, &key));
    const struct range *range = bsearch(&key, list->sorted, list->range_count,
                                        sizeof(key), compare_names);

    return range ? range->index + (uint32_t)(key.first - range->first)
                 : TA_NO_HOST;
}
