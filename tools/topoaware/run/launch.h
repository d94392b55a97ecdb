/* launch.h - a launcher's command line and environment, and running it. */
#ifndef TA_TOOL_RUN_LAUNCH_H
#define TA_TOOL_RUN_LAUNCH_H

#include <signal.h>
#include <stdbool.h>

#include "lib/base/buffer.h"
#include "lib/base/environment.h"
#include "lib/base/program.h"

/* Strings, as argz(3) holds them. */
struct strings {
    char *at;
    size_t size;
};

/* A change that fails is remembered, and the launch then does not start. */
struct launch {
    struct strings words;
    struct strings variables;
    struct strings needed; /* names of the variables that tasks must get */
    int file;              /* or -1 */
    char path[64];         /* of that file */
    struct ta_error failure;
};

/* With no words, and this process's environment. */
void launch_init(struct launch *launch);
void launch_clear(struct launch *launch);

void launch_add(struct launch *launch, const char *format, ...) TA_PRINTF(2, 3);
/* Put a word before another of the launch's, or with NULL at the end. This
 * moves the words: it returns where `before` now is. */
char *launch_insert(struct launch *launch, char *before, const char *word);
/* The word after this one, the first for NULL, and NULL after the last. */
char *launch_next(const struct strings *strings, const char *word);
/* Is a word this name, or NAME=VALUE? */
bool launch_has(const struct launch *launch, const char *name);

const char *launch_get(const struct launch *launch, const char *name);
/* For the launcher itself. A NULL value unsets the variable. */
void launch_set(struct launch *launch, const char *name, const char *value);
/* Unset each variable whose name starts with one of these words. */
void launch_unset(struct launch *launch, const char *prefixes);

/* The tasks' environment: what is read or set through it becomes `needed`. */
struct ta_environment launch_tasks(struct launch *launch);

/* Take text, and give a path at which the launcher can read it for as long as
 * the launch lives. It is on no disk. A launch has one such file. */
const char *launch_file(struct launch *launch, struct ta_buffer *text);

/* As ta_program_run(). */
int launch_capture(struct launch *launch, double deadline_s, uint64_t max_bytes,
                   struct ta_program_result *result, struct ta_error *err);

/* Run it with this signal mask, or with NULL the present one, and pass signals
 * on to it. They stay blocked here afterwards, so that a job that is told to
 * end is still accounted for. Gives the exit status as a shell would, or -1 if
 * it did not start. */
int launch_run(struct launch *launch, const sigset_t *mask,
               struct ta_error *err);

#endif
