#include "lib/base/span.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static bool separates(char c, const char *separators)
{
    return is_blank(c) || (c && separators && strchr(separators, c));
}

static void skip(struct ta_span *span, size_t size)
{
    span->at += size;
    span->size -= size;
}

struct ta_span ta_span_of(const char *text)
{
    return (struct ta_span){text, strlen(text)};
}

struct ta_span ta_span_trim(struct ta_span span)
{
    while (span.size && is_blank(*span.at))
        skip(&span, 1);
    while (span.size && is_blank(span.at[span.size - 1]))
        span.size--;
    return span;
}

bool ta_span_starts(struct ta_span span, const char *prefix)
{
    size_t size = strlen(prefix);

    return span.size >= size && (!size || !strncasecmp(span.at, prefix, size));
}

bool ta_span_is(struct ta_span span, const char *word)
{
    return span.size == strlen(word) && ta_span_starts(span, word);
}

bool ta_span_word(struct ta_span *rest, const char *separators,
                  struct ta_span *word)
{
    while (rest->size && separates(*rest->at, separators))
        skip(rest, 1);
    *word = (struct ta_span){rest->at, 0};
    for (; rest->size && !separates(*rest->at, separators); skip(rest, 1))
        word->size++;
    return word->size > 0;
}

bool ta_span_u64(struct ta_span span, uint64_t *value)
{
    uint64_t sum = 0;

    for (size_t i = 0; i < span.size; i++) {
        unsigned digit = (unsigned char)span.at[i] - (unsigned)'0';

        if (digit > 9 || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, digit, &sum))
            return false;
    }
    *value = sum;
    return span.size > 0;
}

bool ta_span_double(struct ta_span span, double *value)
{
    char text[128];
    char *end;

    if (span.size == 0 || span.size >= sizeof(text))
        return false;
    memcpy(text, span.at, span.size);
    text[span.size] = '\0';
    if (strspn(text, "0123456789+-.eE") != span.size)
        return false;
    /* The program that holds this library may have set a locale. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);

    if (!plain)
        return false;
    *value = strtod_l(text, &end, plain);
    freelocale(plain);
    return *end == '\0' && isfinite(*value);
}

bool ta_lines_next(struct ta_lines *lines, struct ta_span *line)
{
    struct ta_span *rest = &lines->rest;

    if (rest->size == 0)
        return false;
    const char *end = memchr(rest->at, '\n', rest->size);
    size_t size = end ? (size_t)(end - rest->at) : rest->size;

    *line = ta_span_trim((struct ta_span){rest->at, size});
    skip(rest, size + (end != NULL));
    lines->number++;
    return true;
}
