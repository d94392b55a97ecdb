/* writer.h - a thread that saves the rank's tally from time to time.
 *
 * Nothing can catch SIGKILL, so a killed job leaves what was saved last. The
 * thread takes no signal and makes no MPI call, and a stalled file system
 * stalls only it. */
#ifndef TA_RECORDER_WRITER_H
#define TA_RECORDER_WRITER_H

#include <stdint.h>

#include "lib/base/buffer.h"

/* The thread calls encode to append the tally as it stands, and sample at
 * moments that stand for weight_s of the run each. */
void ta_writer_start(const char *folder, uint32_t rank, uint32_t ranks,
                     void (*encode)(struct ta_buffer *out),
                     void (*sample)(double weight_s));

/* Save now, and wait a limited time for that. */
void ta_writer_flush(void);

void ta_writer_stop(void);

#endif
