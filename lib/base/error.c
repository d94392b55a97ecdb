#include "lib/base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Messages quote users' text, which must not steer a terminal or a log. */
static void make_plain(char *text)
{
    for (unsigned char *c = (unsigned char *)text; *c; c++) {
        if (c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0)
            c[0] = c[1] = '?';
        else if (*c < ' ' || *c == 0x7f)
            *c = '?';
    }
}

TA_PRINTF(3, 0)
static void format_line(char *line, size_t size, const char *format,
                        va_list args)
{
    vsnprintf(line, size, format, args);
    make_plain(line);
}

static void append_cause(struct ta_error *err, const char *cause)
{
    size_t used = strlen(err->message);

    if (snprintf(err->message + used, sizeof(err->message) - used, ": %s",
                 cause) < 0)
        err->message[used] = '\0';
}

void ta_error_set(struct ta_error *err, enum ta_code code, const char *format,
                  ...)
{
    va_list args;

    if (!err)
        return;
    err->code = code;
    va_start(args, format);
    format_line(err->message, sizeof(err->message), format, args);
    va_end(args);
}

void ta_error_system(struct ta_error *err, const char *format, ...)
{
    int cause = errno;
    char text[128];
    va_list args;

    if (!err)
        return;
    err->code = cause == ENOENT      ? TA_ENOTFOUND
                : cause == ENOMEM    ? TA_ENOMEM
                : cause == ETIMEDOUT ? TA_ETIMEOUT
                                     : TA_ESYSTEM;
    va_start(args, format);
    format_line(err->message, sizeof(err->message), format, args);
    va_end(args);
    append_cause(err, strerror_r(cause, text, sizeof(text)));
    errno = cause;
}

void ta_error_prefix(struct ta_error *err, const char *format, ...)
{
    va_list args;

    if (!err)
        return;
    struct ta_error inner = *err;

    va_start(args, format);
    format_line(err->message, sizeof(err->message), format, args);
    va_end(args);
    append_cause(err, inner.message);
}

void ta_warn(struct ta_warnings *warnings, const char *format, ...)
{
    va_list args;

    if (!warnings)
        return;
    if (warnings->count == TA_MAX_WARNINGS) {
        warnings->dropped++;
        return;
    }
    va_start(args, format);
    format_line(warnings->lines[warnings->count++], sizeof(warnings->lines[0]),
                format, args);
    va_end(args);
}
