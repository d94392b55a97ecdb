/* usage.h - what the kernel knows of this process's memory and files. Each is
 * 0 if it does not tell. */
#ifndef TA_RECORDER_USAGE_H
#define TA_RECORDER_USAGE_H

#include <stdint.h>

uint64_t ta_usage_peak_bytes(void);

/* Take note of the process's I/O so far, which is not to count. */
void ta_usage_start(void);

/* Bytes that went to or came from storage since then, apart from those of the
 * calling thread, which is the one that saves the recording. */
uint64_t ta_usage_file_bytes(void);

#endif
