#include "tools/topoaware/run/launch.h"

#include <argz.h>
#include <envz.h>
#include <errno.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/file.h"
#include "lib/base/span.h"
#include "tools/topoaware/run/relay.h"

static void check(struct launch *launch, bool failed)
{
    if (failed)
        ta_error_set(&launch->failure, TA_ENOMEM, "no memory for the command");
}

void launch_init(struct launch *launch)
{
    *launch = (struct launch){.file = -1};
    check(launch,
          argz_create(environ, &launch->variables.at, &launch->variables.size));
}

void launch_clear(struct launch *launch)
{
    free(launch->words.at);
    free(launch->variables.at);
    free(launch->needed.at);
    if (launch->file >= 0)
        close(launch->file);
    *launch = (struct launch){.file = -1};
}

void launch_add(struct launch *launch, const char *format, ...)
{
    va_list arguments;
    char *word;

    va_start(arguments, format);
    int size = vasprintf(&word, format, arguments);

    va_end(arguments);
    check(launch, size < 0);
    if (size >= 0) {
        launch_insert(launch, NULL, word);
        free(word);
    }
}

char *launch_insert(struct launch *launch, char *before, const char *word)
{
    struct strings *words = &launch->words;
    size_t from_end = before ? (size_t)(words->at + words->size - before) : 0;

    check(launch, argz_insert(&words->at, &words->size, before, word));
    return before ? words->at + words->size - from_end : NULL;
}

char *launch_next(const struct strings *strings, const char *word)
{
    return argz_next(strings->at, strings->size, word);
}

bool launch_has(const struct launch *launch, const char *name)
{
    for (char *at = NULL; (at = launch_next(&launch->words, at));)
        if (strcspn(at, "=") == strlen(name) &&
            !strncmp(at, name, strlen(name)))
            return true;
    return false;
}

const char *launch_get(const struct launch *launch, const char *name)
{
    return envz_get(launch->variables.at, launch->variables.size, name);
}

void launch_set(struct launch *launch, const char *name, const char *value)
{
    struct strings *variables = &launch->variables;

    if (value)
        check(launch, envz_add(&variables->at, &variables->size, name, value));
    else
        envz_remove(&variables->at, &variables->size, name);
}

void launch_unset(struct launch *launch, const char *prefixes)
{
    struct ta_span rest = ta_span_of(prefixes);
    struct ta_span prefix;

    while (ta_span_word(&rest, "", &prefix))
        for (char **entry = environ; *entry; entry++)
            if (strncmp(*entry, prefix.at, prefix.size) == 0)
                launch_set(launch, *entry, NULL);
}

static const char *get_for_tasks(void *context, const char *name)
{
    struct launch *launch = context;
    struct strings *needed = &launch->needed;
    const char *value = launch_get(launch, name);

    if (value && !envz_entry(needed->at, needed->size, name))
        check(launch, argz_add(&needed->at, &needed->size, name));
    return value;
}

static int set_for_tasks(void *context, const char *name, const char *value)
{
    launch_set(context, name, value);
    return get_for_tasks(context, name) ? 0 : -1;
}

struct ta_environment launch_tasks(struct launch *launch)
{
    return (struct ta_environment){get_for_tasks, set_for_tasks, launch};
}

const char *launch_file(struct launch *launch, struct ta_buffer *text)
{
    launch->file = memfd_create("order", MFD_CLOEXEC);
    if (!ta_buffer_check(text, &launch->failure) &&
        (launch->file < 0 ||
         ta_file_write_all(launch->file, text->data, text->size)))
        ta_error_system(&launch->failure, "cannot make the launcher's file");
    ta_buffer_clear(text);
    snprintf(launch->path, sizeof(launch->path), "/proc/%d/fd/%d", getpid(),
             launch->file);
    return launch->path;
}

/* The words and then the variables, each with a NULL, in one block. */
static char **vectors_of(const struct launch *launch, char ***variables,
                         struct ta_error *err)
{
    size_t words = argz_count(launch->words.at, launch->words.size);
    size_t others = argz_count(launch->variables.at, launch->variables.size);

    if (launch->failure.code) {
        *err = launch->failure;
        return NULL;
    }
    char **block = ta_alloc(words + others + 2, sizeof(*block), err);

    if (!block)
        return NULL;
    *variables = block + words + 1;
    argz_extract(launch->words.at, launch->words.size, block);
    argz_extract(launch->variables.at, launch->variables.size, *variables);
    return block;
}

int launch_capture(struct launch *launch, double deadline_s, uint64_t max_bytes,
                   struct ta_program_result *result, struct ta_error *err)
{
    char **variables;
    char **words = vectors_of(launch, &variables, err);
    int status = words ? ta_program_run((const char *const *)words, variables,
                                        deadline_s, max_bytes, result, err)
                       : -1;

    free(words);
    return status;
}

int launch_run(struct launch *launch, const sigset_t *mask,
               struct ta_error *err)
{
    char **variables;
    char **words = vectors_of(launch, &variables, err);
    posix_spawnattr_t attributes;
    sigset_t before;
    pid_t child;

    if (!words)
        return -1;
    relay_hold(&before);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask ? mask : &before);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int cause =
        posix_spawnp(&child, words[0], NULL, &attributes, words, variables);

    posix_spawnattr_destroy(&attributes);
    free(words);
    errno = cause;
    return cause ? TA_FAIL_SYSTEM(err, "cannot run %s", launch->words.at)
                 : relay_wait(child);
}
