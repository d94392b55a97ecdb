/* container.h - the command lines of container runtimes, and the containers
 * that Slurm starts itself. */
#ifndef TA_APPLICATION_CONTAINER_H
#define TA_APPLICATION_CONTAINER_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/base/environment.h"
#include "lib/base/error.h"

/* Parts of a runtime's command line. All but name may be NULL. */
struct ta_container {
    const char *name; /* "apptainer", "singularity", "shifter" or "ch-run" */
    char *const *options; /* of a command that starts a container */
    char *const *image;   /* ends them */
    char *const *command; /* NULL also if the image chooses what runs */
};

/* False if program, whose words are argv, is none of those runtimes. */
bool ta_container_parse(const char *program, char *const *argv,
                        struct ta_container *container);

/* Does Apptainer's option --name or -letter apply, by the command line or by
 * its variable? letter may be 0. */
bool ta_container_has_flag(const struct ta_container *container,
                           const char *name, char letter);

/* The variables that Apptainer and Singularity hand on to a container, even
 * under --cleanenv and over the image's own. One that is not among them is read
 * from host, which may be NULL and must outlive the result. */
struct ta_environment
ta_container_environment(const struct ta_environment *host);

/* The value of one that is among this process's, or NULL. */
const char *ta_container_handed_on(const char *name);

/* Is a program that is started by this word a file of the image? A relative
 * path is taken for the host's, as runtimes keep the working folder. */
bool ta_container_owns(const char *word);

/* What stands for the path of such a program, with the image and the base name
 * of the word. No file has it. */
#define TA_CONTAINER_PATH "%s:%s"

/* In srun or its child: the image in which pyxis or --container starts the
 * tasks, or NULL. */
const char *ta_container_of_step(void);

/* In the same: fail if that container does not see folder under its own path,
 * as far as can be known. */
int ta_container_check_mount(const char *folder, struct ta_error *err);

/* Do the words start a container that takes only the variables that it is
 * given by name? */
bool ta_container_hides_variables(const char *const *words, size_t count);

#endif
