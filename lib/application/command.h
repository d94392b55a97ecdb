/* command.h - the application that a step's command will run. */
#ifndef TA_APPLICATION_COMMAND_H
#define TA_APPLICATION_COMMAND_H

#include "lib/application/about.h"
#include "lib/application/shell.h"

#define TA_MAX_COMMAND_NAMES 16

struct ta_command {
    /* Where a wrapper cannot be seen through, the wrapper stands in. Then only
     * identity.launch can match a recording: it covers that file, its
     * arguments, the working folder and the variables that it reads. */
    struct ta_about application;
    struct ta_about typed; /* the first word, and the others */
    /* The base names of the wrappers, the interpreter and the application. */
    char names[TA_MAX_COMMAND_NAMES][TA_MAX_NAME_BYTES + 1];
    unsigned name_count;
    /* Of the application's working folder, and of the wrappers' text and
     * variables that may decide what it is. Zeros if it was not found. */
    struct ta_hash folder;
    struct ta_hash consulted;
    /* The caller sets this for one of several programs in a step. */
    bool coupled;
};

/* Follow argv through the wrappers that are known and through shell scripts,
 * and run nothing. A word counts only where it would be run. folder is where
 * the command starts; NULL or "" is this process's. argv may be NULL. */
void ta_command_resolve(struct ta_command *command, char *const *argv,
                        const char *folder);

bool ta_command_is_shell(const char *word);

/* Put the text of the shell script that word names in an empty buffer. False if
 * it is none. for_shell says that a shell was told to read it. */
bool ta_command_read_script(const struct ta_shell *shell, const char *word,
                            bool for_shell, struct ta_buffer *text);

#endif
