/* Slurm's hostlist expressions, such as rack[1-2]n[01-16],login. */
#include <string.h>

#include "lib/slurm/hostlist_private.h"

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
        return ta_hostlist_append(
            draft->list, (struct ta_span){draft->text, used}, count, err);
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
        if (product * sum > TA_MAX_NODES - ta_hostlist_count(list))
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
