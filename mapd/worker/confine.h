/* confine.h - what a worker gives up before it parses a user's bytes. */
#ifndef TA_MAPD_CONFINE_H
#define TA_MAPD_CONFINE_H

#include "mapd/task.h"

/* Limit memory, CPU time and file size, and stop being root. With
 * task->sandbox, also forbid all system calls but those that compute and that
 * use open descriptors. Call it before starting threads. */
int confine(const struct task *task, struct ta_error *err);

#endif
