#include "lib/base/text.h"

#include <string.h>

#include "lib/base/file.h"
#include "lib/base/gzip.h"

#define CTRL_Z 0x1a

static bool starts(const char *at, size_t size, const char *mark)
{
    return size >= strlen(mark) && !memcmp(at, mark, strlen(mark));
}

static void replace(struct ta_buffer *bytes, struct ta_buffer *with)
{
    ta_buffer_clear(bytes);
    *bytes = *with;
    *with = (struct ta_buffer){0};
}

static int gunzip(struct ta_buffer *bytes, const char *name, uint64_t max_bytes,
                  struct ta_error *err)
{
    struct ta_buffer plain = {0};
    int status = ta_gzip_unpack(bytes, name, max_bytes, &plain, err);

    if (!status)
        replace(bytes, &plain);
    ta_buffer_clear(&plain);
    return status;
}

static void add_utf8(struct ta_buffer *out, uint32_t code)
{
    static const unsigned char lead[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    unsigned char bytes[4];

    for (unsigned i = more; i > 0; i--, code >>= 6)
        bytes[i] = (unsigned char)(0x80 | (code & 0x3f));
    bytes[0] = (unsigned char)(lead[more] | code);
    ta_buffer_add(out, bytes, more + 1);
}

/* low is the index of each unit's less significant byte. */
static int convert_utf16(struct ta_buffer *bytes, unsigned low,
                         const char *name, struct ta_error *err)
{
    const unsigned char *at = (unsigned char *)bytes->data;
    struct ta_buffer plain = {0};
    uint32_t high = 0;

    if (bytes->size % 2)
        return TA_FAIL(err, TA_EINPUT, "%s: UTF-16 text is cut short", name);
    for (size_t i = 0; i < bytes->size; i += 2) {
        uint32_t unit = at[i + low] | (uint32_t)at[i + 1 - low] << 8;

        if (unit >= 0xd800 && unit < 0xdc00)
            high = unit - 0xd800;
        else if (unit >= 0xdc00 && unit < 0xe000)
            add_utf8(&plain, 0x10000 + (high << 10) + (unit - 0xdc00));
        else
            add_utf8(&plain, unit);
    }
    replace(bytes, &plain);
    return ta_buffer_check(bytes, err);
}

/* Which byte of a UTF-16 unit is the low one, or -1 for other text. */
static int utf16_low_byte(const struct ta_buffer *bytes)
{
    const char *at = bytes->data;

    if (starts(at, bytes->size, "\xff\xfe"))
        return 0;
    if (starts(at, bytes->size, "\xfe\xff"))
        return 1;
    for (int low = 0; low < 2 && bytes->size >= 4 && bytes->size % 2 == 0;
         low++)
        if (at[low] && at[2 + low] && !at[1 - low] && !at[3 - low])
            return low;
    return -1;
}

static void tidy(struct ta_buffer *bytes)
{
    char *text = bytes->data;
    size_t size = bytes->size;
    size_t kept = 0;

    if (size && text[size - 1] == CTRL_Z)
        ta_buffer_truncate(bytes, --size);
    if (!memchr(text, '\r', size) && !memchr(text, 0xef, size) &&
        !memchr(text, 0xc2, size))
        return;
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '\r') {
            /* A second conversion to CRLF leaves two CRs. */
            size_t run = strspn(text + i, "\r");

            if (text[i + run] == '\n') {
                i += run - 1;
                continue;
            }
            memset(text + kept, '\n', run);
            kept += run;
            i += run - 1;
        } else if (starts(text + i, size - i, "\xef\xbb\xbf")) {
            i += 2;
        } else if (starts(text + i, size - i, "\xc2\xa0")) {
            text[kept++] = ' ';
            i++;
        } else {
            text[kept++] = text[i];
        }
    }
    ta_buffer_truncate(bytes, kept);
}

static const char *packing_of(const struct ta_buffer *bytes)
{
    static const char *const marks[][2] = {
        {"PK\3\4", "a zip or spreadsheet file"},
        {"BZh91AY", "packed with bzip2"},
        {"\3757zXZ", "packed with xz"},
        {"\x28\xb5\x2f\xfd", "packed with zstd"}};

    for (size_t i = 0; i < sizeof(marks) / sizeof(marks[0]); i++)
        if (starts(bytes->data, bytes->size, marks[i][0]))
            return marks[i][1];
    return memchr(bytes->data, 0, bytes->size) ? "binary data" : NULL;
}

int ta_text_decode(struct ta_buffer *bytes, const char *name,
                   uint64_t max_bytes, struct ta_error *err)
{
    if (ta_buffer_check(bytes, err))
        return -1;
    if (starts(bytes->data, bytes->size, "\x1f\x8b") &&
        gunzip(bytes, name, max_bytes, err))
        return -1;
    int low = utf16_low_byte(bytes);

    if (low >= 0 && convert_utf16(bytes, (unsigned)low, name, err))
        return -1;
    const char *packing = packing_of(bytes);

    if (packing)
        return TA_FAIL(err, TA_EINPUT,
                       "%s: this is %s; expected text, plain or gzipped", name,
                       packing);
    tidy(bytes);
    return 0;
}

int ta_text_load(const char *path, uint64_t max_bytes, struct ta_buffer *out,
                 struct ta_error *err)
{
    if (ta_file_read(path, max_bytes, out, err))
        return -1;
    return ta_text_decode(out, path, max_bytes, err);
}
