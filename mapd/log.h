/* log.h - mapd's log: stderr, or syslog once it has left the foreground. */
#ifndef TA_MAPD_LOG_H
#define TA_MAPD_LOG_H

#include "lib/base/buffer.h"
#include "lib/base/error.h"

void log_to_syslog(void);

/* One line, with control characters made harmless. */
void log_line(const char *format, ...) TA_PRINTF(1, 2);

/* Append ` key="text"`, with text cut short and escaped, so that what a user
 * chose cannot pass for another field. */
void log_put_text(struct ta_buffer *line, const char *key, const char *text);

#endif
