/* A name is split at its last run of digits, however it was written, so
 * n1[0-9] and n[10-19] are the same range. */
#include "lib/slurm/hostlist.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/base/names.h"
#include "lib/slurm/hostlist_private.h"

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

int ta_hostlist_append(struct ta_hostlist *list, struct ta_span name,
                       uint64_t count, struct ta_error *err)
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
    return ta_hostlist_append(list, name, 1, err);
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
        status = ta_hostlist_append(list, ta_span_of(names[i]), 1, err);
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
