/* file.h - whole files: bounded reads and atomic writes. */
#ifndef TA_BASE_FILE_H
#define TA_BASE_FILE_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "lib/base/buffer.h"
#include "lib/base/error.h"

/* Append a file, or all that a descriptor gives, to out. More than max_bytes
 * is TA_ELIMIT, and a missing file TA_ENOTFOUND. name is for messages. */
int ta_file_read(const char *path, uint64_t max_bytes, struct ta_buffer *out,
                 struct ta_error *err);
int ta_file_read_fd(int fd, const char *name, uint64_t max_bytes,
                    struct ta_buffer *out, struct ta_error *err);

/* Write everything, through short writes and signals. Sets errno. */
int ta_file_write_all(int fd, const void *bytes, size_t size);

/* Replace path in one durable step: a crash leaves the old content or the new.
 * The temporary file is named .NAME.XXXXXX, beside it. */
int ta_file_replace(const char *path, const void *bytes, size_t size,
                    mode_t mode, struct ta_error *err);

/* Make a folder and any missing parents. */
int ta_file_make_folders(const char *path, mode_t mode, struct ta_error *err);

#endif
