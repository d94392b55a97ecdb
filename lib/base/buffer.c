#include "lib/base/buffer.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"

char *ta_buffer_extend(struct ta_buffer *buffer, size_t size)
{
    if (buffer->failed || size >= SIZE_MAX - buffer->size ||
        ta_grow(&buffer->data, &buffer->capacity, buffer->size + size + 1, 1,
                NULL)) {
        buffer->failed = true;
        return NULL;
    }
    char *start = buffer->data + buffer->size;

    buffer->size += size;
    buffer->data[buffer->size] = '\0';
    return start;
}

void ta_buffer_add(struct ta_buffer *buffer, const void *bytes, size_t size)
{
    char *room = ta_buffer_extend(buffer, size);

    if (room && size)
        memcpy(room, bytes, size);
}

void ta_buffer_puts(struct ta_buffer *buffer, const char *text)
{
    ta_buffer_add(buffer, text, strlen(text));
}

void ta_buffer_printf(struct ta_buffer *buffer, const char *format, ...)
{
    char small[256];
    va_list args;

    va_start(args, format);
    int size = vsnprintf(small, sizeof(small), format, args);
    va_end(args);
    if (size < 0) {
        buffer->failed = true;
    } else if ((size_t)size < sizeof(small)) {
        ta_buffer_add(buffer, small, size);
    } else {
        char *room = ta_buffer_extend(buffer, size);

        va_start(args, format);
        if (room)
            vsnprintf(room, (size_t)size + 1, format, args);
        va_end(args);
    }
}

void ta_buffer_truncate(struct ta_buffer *buffer, size_t size)
{
    if (size < buffer->size) {
        buffer->size = size;
        buffer->data[size] = '\0';
    }
}

int ta_buffer_check(struct ta_buffer *buffer, struct ta_error *err)
{
    if (!ta_buffer_extend(buffer, 0))
        return TA_FAIL(err, TA_ENOMEM, "no memory for more than %zu bytes",
                       buffer->size);
    return 0;
}

void ta_buffer_clear(struct ta_buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct ta_buffer){0};
}
