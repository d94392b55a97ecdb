/* shell.h - the commands that a shell script may run, without running it.
 *
 * It follows quotes, variables, arguments, cd and shift. What only a run could
 * tell, such as $(...) or a variable that a branch sets, becomes TA_UNKNOWN
 * inside the word. */
#ifndef TA_APPLICATION_SHELL_H
#define TA_APPLICATION_SHELL_H

#include <stdbool.h>

#include "lib/base/buffer.h"

#define TA_UNKNOWN "\1"
#define TA_SHELL_VARIABLES 128

/* What all the shells of one command share. Start from all zeros. */
struct ta_shell_memory {
    struct ta_shell_text *texts;
    size_t bytes;
    struct ta_buffer consulted; /* the values read from the environment */
    bool failed;                /* memory or room ran out */
};

/* A copy serves as a subshell. */
struct ta_shell {
    struct ta_shell_memory *memory;
    const char *folder; /* the working one */
    const char *image;  /* of the container that it is in, or NULL */
    const char *variables[TA_SHELL_VARIABLES]; /* NAME=VALUE, newest last */
    unsigned count;
};

void ta_shell_memory_clear(struct ta_shell_memory *memory);

/* Text that lives as long as the memory does. */
char *ta_shell_printf(const struct ta_shell *shell, const char *format, ...)
    TA_PRINTF(2, 3);

/* A path as seen from the shell's folder. */
char *ta_shell_path(const struct ta_shell *shell, const char *path);

/* If word is NAME=VALUE, set that variable. word must outlive the shell. */
bool ta_shell_assign(struct ta_shell *shell, const char *word);

/* The shell's own value, else the environment's, else NULL. */
const char *ta_shell_variable(const struct ta_shell *shell, const char *name);

/* Visit each command in text that may start a program, in every branch.
 * argv is $0, $1 and so on. False if visit was, or if the script does what
 * cannot be followed. */
bool ta_shell_walk(struct ta_shell shell, const char *text, char *const *argv,
                   bool (*visit)(void *context, struct ta_shell shell,
                                 char *const *words),
                   void *context);

/* Is word in a list that spaces separate? */
bool ta_word_among(const char *word, const char *list);

#endif
