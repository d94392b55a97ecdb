/* error.h - the one error channel, and warnings for the caller to print. */
#ifndef TA_BASE_ERROR_H
#define TA_BASE_ERROR_H

#include <stddef.h>

#define TA_PRINTF(text, first) __attribute__((format(printf, text, first)))

enum ta_code {
    TA_OK,
    TA_EINPUT,       /* malformed or inconsistent input */
    TA_ELIMIT,       /* input past a limit in limits.h */
    TA_ENOMEM,       /* out of memory */
    TA_ENOTFOUND,    /* no such file, profile or name */
    TA_ESYSTEM,      /* a system call or another library failed */
    TA_ETIMEOUT,     /* a deadline passed */
    TA_EUNSUPPORTED, /* sound input that this method cannot take */
};

struct ta_error {
    enum ta_code code;
    char message[512]; /* one line; control characters become '?' */
};

/* Each fills err, which may be NULL. */
void ta_error_set(struct ta_error *err, enum ta_code code, const char *format,
                  ...) TA_PRINTF(3, 4);
/* Appends ": " and errno's text, and takes the code from errno. */
void ta_error_system(struct ta_error *err, const char *format, ...)
    TA_PRINTF(2, 3);
/* Puts the text and ": " before the message that err already holds. */
void ta_error_prefix(struct ta_error *err, const char *format, ...)
    TA_PRINTF(2, 3);

/* For `return TA_FAIL(err, TA_EINPUT, "...")`. */
#define TA_FAIL(...) (ta_error_set(__VA_ARGS__), -1)
#define TA_FAIL_SYSTEM(...) (ta_error_system(__VA_ARGS__), -1)

#define TA_MAX_WARNINGS 16

/* Start from all zeros. */
struct ta_warnings {
    size_t count;
    size_t dropped; /* those that did not fit */
    char lines[TA_MAX_WARNINGS][256];
};

/* Does nothing when warnings is NULL. */
void ta_warn(struct ta_warnings *warnings, const char *format, ...)
    TA_PRINTF(2, 3);

#endif
