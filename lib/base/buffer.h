/* buffer.h - growing text or bytes, checked once at the end. */
#ifndef TA_BASE_BUFFER_H
#define TA_BASE_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/base/error.h"

/* Start from all zeros. Once data is set, a NUL follows its last byte. */
struct ta_buffer {
    char *data;
    size_t size;
    size_t capacity;
    bool failed; /* an append found no memory; later ones do nothing */
};

void ta_buffer_add(struct ta_buffer *buffer, const void *bytes, size_t size);
void ta_buffer_puts(struct ta_buffer *buffer, const char *text);
void ta_buffer_printf(struct ta_buffer *buffer, const char *format, ...)
    TA_PRINTF(2, 3);

/* Append size bytes for the caller to fill. NULL if there is no memory. */
char *ta_buffer_extend(struct ta_buffer *buffer, size_t size);

/* Drop all but the first size bytes. */
void ta_buffer_truncate(struct ta_buffer *buffer, size_t size);

/* Fails if any append did. After success, data is not NULL. */
int ta_buffer_check(struct ta_buffer *buffer, struct ta_error *err);

/* Free the bytes and leave the buffer empty. */
void ta_buffer_clear(struct ta_buffer *buffer);

#endif
