/* application.h - what calls MPI_Init: an executable, or the script of an
 * interpreter. It stays itself when it is rebuilt in place or copied. */
#ifndef TA_APPLICATION_APPLICATION_H
#define TA_APPLICATION_APPLICATION_H

#include "lib/application/about.h"
#include "lib/application/shell.h"

/* Set about's executable, arguments, path and identity for a process of the
 * file at path, started with argv in the shell's folder. It reads at most a
 * megabyte. A file that cannot be read is known by its place alone. */
void ta_application_identify(struct ta_about *about,
                             const struct ta_shell *shell, const char *path,
                             char *const *argv);

/* Is this the name of an interpreter that is known? */
bool ta_application_is_interpreter(const char *path);

/* Are both set, and equal? */
bool ta_identity_equal(const struct ta_hash *a, const struct ta_hash *b);

/* Could two profiles be of one program? One that names none could be any. */
bool ta_about_same_program(const struct ta_about *a, const struct ta_about *b);

/* The size of the first of the words that ta_about_set_command() joined. */
size_t ta_argument_size(const char *text);

/* Were these the recorded arguments? If they were concealed, about one list of
 * others in 4,096 passes too. */
bool ta_arguments_fit(const struct ta_about *recorded, const char *arguments);

/* Remove the command line, and keep the hashes that identify the program. */
void ta_about_conceal(struct ta_about *about);

/* Make the profile match every program of this base name; NULL matches none. */
void ta_about_assign(struct ta_about *about, const char *executable);

#endif
