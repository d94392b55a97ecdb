/* text.h - text files as people save them. */
#ifndef TA_TEXT_TEXT_H
#define TA_TEXT_TEXT_H

#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/base/span.h"

/* Turn a file's bytes into plain text, in place: unpack gzip up to max_bytes,
 * convert UTF-16 that has a byte order mark, drop such marks, turn no-break
 * spaces into spaces, and end lines with LF alone. Binary data is refused.
 * name is for messages. */
int ta_text_decode(struct ta_buffer *bytes, const char *name,
                   uint64_t max_bytes, struct ta_error *err);

/* Read a file into the empty buffer out, and decode it. */
int ta_text_load(const char *path, uint64_t max_bytes, struct ta_buffer *out,
                 struct ta_error *err);

/* Append word, quoted for a shell, in a form that cannot steer a terminal. */
void ta_text_put_word(struct ta_buffer *out, const char *word);

#endif
