/* confine.h - what a worker gives up before it parses a user's bytes. */
#ifndef TA_MAPD_CONFINE_H
#define TA_MAPD_CONFINE_H

#include "mapd/task.h"

/* Sanitizers reserve terabytes, and read /proc as they run and at exit. So
 * a build with one is hardly confined. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define CONFINE_SANITIZED true
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define CONFINE_SANITIZED true
#endif
#endif
#ifndef CONFINE_SANITIZED
#define CONFINE_SANITIZED false
#endif

/* Limit memory, CPU time and file size, and stop being root. With
 * task->sandbox, also forbid all system calls but those that compute and that
 * use open descriptors. Call it before starting threads. */
int confine(const struct task *task, struct ta_error *err);

#endif
