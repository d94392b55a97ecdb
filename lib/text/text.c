#include "lib/text/text.h"

#include <iconv.h>
#include <string.h>

#include "lib/base/file.h"
#include "lib/text/gzip.h"

/* Those of archives' marks, DOS's end of file and a terminal's colours. */
#define CONTROLS "\1\2\3\4\5\6\16\17\20\21\22\23\24\25\26\27\30\31\32\33"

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

static int convert_utf16(struct ta_buffer *bytes, const char *name,
                         struct ta_error *err)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");

    if ((intptr_t)converter == -1)
        return TA_FAIL_SYSTEM(err, "%s: cannot convert UTF-16", name);
    struct ta_buffer plain = {0};
    char *from = bytes->data;
    size_t left = bytes->size;
    size_t room = left / 2 * 3;
    char *to = ta_buffer_extend(&plain, room);

    if (to)
        iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
    ta_buffer_truncate(&plain, plain.size - room);
    replace(bytes, &plain);
    if (to && left)
        return TA_FAIL(err, TA_EINPUT,
                       "%s: UTF-16 text is cut short or damaged", name);
    return ta_buffer_check(bytes, err);
}

static void tidy(struct ta_buffer *bytes)
{
    char *text = bytes->data;
    size_t size = bytes->size;
    size_t kept = 0;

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

int ta_text_decode(struct ta_buffer *bytes, const char *name,
                   uint64_t max_bytes, struct ta_error *err)
{
    if (ta_buffer_check(bytes, err))
        return -1;
    if (starts(bytes->data, bytes->size, "\x1f\x8b") &&
        gunzip(bytes, name, max_bytes, err))
        return -1;
    if ((starts(bytes->data, bytes->size, "\xff\xfe") ||
         starts(bytes->data, bytes->size, "\xfe\xff")) &&
        convert_utf16(bytes, name, err))
        return -1;
    if (memchr(bytes->data, 0, bytes->size))
        return TA_FAIL(
            err, TA_EINPUT,
            "%s: this is binary data; expected text, plain or gzipped", name);
    const char *control = strpbrk(bytes->data, CONTROLS);

    if (control)
        return TA_FAIL(
            err, TA_EINPUT,
            "%s: it holds a Ctrl-%c; expected text, plain or gzipped", name,
            '@' + *control);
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

/* Also those of C1, in UTF-8. */
static bool is_control(const char *c)
{
    return (unsigned char)*c < ' ' || *c == 0x7f ||
           ((unsigned char)*c == 0xc2 && (c[1] & 0xe0) == 0x80);
}

void ta_text_put_word(struct ta_buffer *out, const char *word)
{
    bool plain = *word != '\0';
    bool control = false;

    for (const char *c = word; *c; c++) {
        plain &= (*c >= 'a' && *c <= 'z') || (*c >= 'A' && *c <= 'Z') ||
                 (*c >= '+' && *c <= ':') || strchr("_=@%", *c);
        control |= is_control(c);
    }
    ta_buffer_puts(out, plain ? "" : control ? "$'" : "'");
    for (const char *c = word; *c; c++) {
        if (control && (is_control(c) || *c & 0x80 || strchr("\\'", *c)))
            ta_buffer_printf(out, "\\%03o", (unsigned char)*c);
        else if (*c == '\'')
            ta_buffer_puts(out, "'\\''");
        else
            ta_buffer_add(out, c, 1);
    }
    ta_buffer_puts(out, plain ? "" : "'");
}
