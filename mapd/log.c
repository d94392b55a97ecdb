#include "mapd/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <syslog.h>

#define MAX_TEXT_BYTES 300

static bool use_syslog;

void log_to_syslog(void)
{
    openlog("mapd", LOG_PID, LOG_DAEMON);
    use_syslog = true;
}

void log_line(const char *format, ...)
{
    char line[4096];
    va_list args;

    va_start(args, format);
    vsnprintf(line, sizeof(line), format, args);
    va_end(args);
    for (unsigned char *c = (unsigned char *)line; *c; c++)
        if (*c < ' ' || *c == 0x7f)
            *c = '?';
    if (use_syslog)
        syslog(LOG_INFO, "%s", line);
    else
        fprintf(stderr, "mapd: %s\n", line);
}

void log_put_text(struct ta_buffer *line, const char *key, const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;

    ta_buffer_printf(line, " %s=\"", key);
    for (size_t i = 0; bytes[i] && i < MAX_TEXT_BYTES; i++) {
        if (bytes[i] < ' ' || bytes[i] > '~' || bytes[i] == '"' ||
            bytes[i] == '\\')
            ta_buffer_printf(line, "\\x%02x", bytes[i]);
        else
            ta_buffer_add(line, &bytes[i], 1);
    }
    ta_buffer_puts(line, "\"");
}
