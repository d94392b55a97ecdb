/* The recorder in a container's runtime, which would pass LD_PRELOAD on to a
 * place without that file. Before its main(), the runtime is started anew
 * without the recorder; Apptainer is also told to take it into the container.
 * Here the true command line is known, whatever scripts led to it. */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/application/container.h"
#include "lib/base/alloc.h"
#include "lib/base/file.h"
#include "lib/base/span.h"
#include "lib/record/settings.h"

/* At the top, a mount point costs least and hides nothing of the image's. */
#define LIBRARIES_INSIDE "/.topoaware-lib"
#define FOLDER_INSIDE "/.topoaware-recording"
#define OWN_VARIABLES "TOPOAWARE_"
#define MAX_SETTINGS_BYTES 1048576
/* Apptainer lets a shell read the values that it hands on. */
#define SHELL_MARKS "\"$'\\`{}\n"

/* False if LD_PRELOAD does not name it, as in the second start. */
static bool stop_preloading(void)
{
    const char *listed = getenv("LD_PRELOAD");
    struct ta_span rest = ta_span_of(listed ? listed : "");
    struct ta_buffer others = {0};
    struct ta_span word;
    bool found = false;

    while (ta_span_word(&rest, ":", &word))
        if (ta_span_is(word, TA_PRELOAD_PATH) ||
            ta_span_is(word, TA_RECORDER_PATH))
            found = true;
        else
            ta_buffer_printf(&others, "%s%.*s", others.size ? ":" : "",
                             (int)word.size, word.at);
    found = found && !others.failed &&
            !(others.size ? setenv("LD_PRELOAD", others.data, 1)
                          : unsetenv("LD_PRELOAD"));
    ta_buffer_clear(&others);
    return found;
}

static bool read_settings(const char *program, char *const *argv,
                          const struct ta_container *container,
                          struct ta_buffer *text)
{
    const char *name = container->name;
    const char *chosen = getenv("APPTAINER_CONFIG_FILE");
    char path[PATH_MAX + 64];

    for (argv++; argv < container->options; argv++)
        if (!strncmp(*argv, "-c", 2) || !strncmp(*argv, "--config", 8))
            return false;
    if (chosen || (chosen = getenv("SINGULARITY_CONFIG_FILE")))
        return !ta_file_read(chosen, MAX_SETTINGS_BYTES, text, NULL);
    snprintf(path, sizeof(path), "%.*s../etc/%s/%s.conf",
             (int)(basename(program) - program), program, name, name);
    if (access(path, F_OK))
        snprintf(path, sizeof(path), "/etc/%s/%s.conf", name, name);
    return !ta_file_read(path, MAX_SETTINGS_BYTES, text, NULL);
}

static bool is_off(const struct ta_buffer *settings, const char *key)
{
    struct ta_lines lines = {.rest = {settings->data, settings->size}};
    struct ta_span line, value;

    while (ta_lines_next(&lines, &line)) {
        if (!ta_span_starts(line, key))
            continue;
        line = (struct ta_span){line.at + strlen(key), line.size - strlen(key)};
        if (ta_span_word(&line, "=", &value) && ta_span_is(value, "no"))
            return true;
    }
    return false;
}

static bool site_allows_mounts(const char *program, char *const *argv,
                               const struct ta_container *container)
{
    struct ta_buffer settings = {0};
    bool allows = read_settings(program, argv, container, &settings) &&
                  !is_off(&settings, "user bind control") &&
                  !(is_off(&settings, "enable overlay") &&
                    is_off(&settings, "enable underlay"));

    ta_buffer_clear(&settings);
    return allows;
}

static bool has_marks(const char *text, const char *marks)
{
    return text && strpbrk(text, marks);
}

/* A mount that fails ends the task, and one that is ignored gets a warning. */
static const char *obstacle(const char *program, char *const *argv,
                            const struct ta_container *container,
                            const char *folder)
{
    static const char *const flags[] = {"compat", "no-eval", "oci", "sharens"};

    if (!strcmp(container->name, "shifter") ||
        !strcmp(container->name, "ch-run"))
        return "does not take the recorder into its container";
    if (ta_container_has_flag(container, "writable", 'w'))
        return "cannot mount the recorder under --writable";
    for (size_t i = 0; i < TA_COUNT(flags); i++)
        if (ta_container_has_flag(container, flags[i], 0))
            return "does not take the recorder under --compat, --no-eval, "
                   "--oci or --sharens";
    if (!container->image ||
        ta_span_starts(ta_span_of(*container->image), "instance:"))
        return "cannot mount the recorder in a running instance";
    if (!site_allows_mounts(program, argv, container))
        return "may not add mounts here, as far as its settings show";
    if (access(folder, W_OK) || has_marks(folder, ",:") ||
        has_marks(TA_PKGLIBDIR, ",:"))
        return "cannot mount the recording's folder";
    if (has_marks(getenv("LD_PRELOAD"), SHELL_MARKS) ||
        has_marks(getenv("ASAN_OPTIONS"), SHELL_MARKS))
        return "cannot add to an LD_PRELOAD or ASAN_OPTIONS with quotes or $";
    return NULL;
}

static void refuse(const char *folder, const char *runtime, const char *reason)
{
    char path[PATH_MAX];

    snprintf(path, sizeof(path), "%s/" TA_REFUSAL_FILE, folder);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

    if (fd < 0)
        return;
    dprintf(fd, "%s %s", runtime, reason);
    close(fd);
}

static void hand_on(const char *name, const char *value)
{
    struct ta_environment inside = ta_container_environment(NULL);

    ta_environment_set(&inside, name, value);
}

/* Put item before the list that the container would have had: the one that the
 * user hands on, else the image's, else the host's if that is inherited. */
static void prepend_inside(const char *name, const char *item, bool inherits)
{
    const char *outside = inherits ? getenv(name) : NULL;
    const char *given = ta_container_handed_on(name);
    struct ta_buffer list = {0};

    if (given)
        ta_buffer_printf(&list, "%s:%s", item, given);
    else
        ta_buffer_printf(&list, "%s:${%s:-%s}", item, name,
                         outside ? outside : "");
    if (!list.failed)
        hand_on(name, list.data);
    ta_buffer_clear(&list);
}

static void hand_on_variables(const struct ta_container *container,
                              const char *inside)
{
    static const char *const names[] = {TA_RECORD_VARIABLES};
    bool inherits = !ta_container_has_flag(container, "cleanenv", 'e') &&
                    !ta_container_has_flag(container, "containall", 'C');
    char real[PATH_MAX];
    const char *image =
        realpath(*container->image, real) ? real : *container->image;

    for (size_t i = 0; i < TA_COUNT(names); i++)
        if (getenv(names[i]) && !has_marks(getenv(names[i]), SHELL_MARKS) &&
            ta_span_starts(ta_span_of(names[i]), OWN_VARIABLES))
            hand_on(names[i], getenv(names[i]));
    if (!has_marks(image, SHELL_MARKS))
        hand_on(TA_ENV_RECORD_IMAGE, image);
    hand_on(TA_ENV_RECORD_FOLDER, inside);
    prepend_inside("ASAN_OPTIONS", TA_ASAN_OPTION, inherits);
    prepend_inside("LD_PRELOAD", LIBRARIES_INSIDE "/" TA_PRELOAD_FILE,
                   inherits);
}

/* An option, as the variable for mounts has four names that exclude each other.
 */
static void start_recording(const char *program, char *const *argv,
                            size_t count, const struct ta_container *container,
                            const char *folder)
{
    size_t before = (size_t)(container->options - argv);
    char **words = ta_alloc(count + 2, sizeof(*words), NULL);
    char inside[sizeof(FOLDER_INSIDE) + NAME_MAX + 1] = FOLDER_INSIDE;

    /* The name of a watched run's folder tells the recorder what to do. */
    if (ta_watched_in(folder).watch)
        snprintf(inside, sizeof(inside), FOLDER_INSIDE "/%s", basename(folder));
    if (words &&
        asprintf(&words[before],
                 "--bind=" TA_PKGLIBDIR ":" LIBRARIES_INSIDE ":ro,%s:%s",
                 folder, inside) >= 0) {
        memcpy(words, argv, before * sizeof(*words));
        memcpy(words + before + 1, container->options,
               (count - before) * sizeof(*words));
        hand_on_variables(container, inside);
        execv(program, words);
    }
    free(words);
}

/* The GNU C library gives constructors the program's arguments. */
__attribute__((constructor)) static void notice_runtime(int count, char **argv)
{
    const char *folder = getenv(TA_ENV_RECORD_FOLDER);
    struct ta_container container;
    char program[PATH_MAX] = "";

    if (!folder || count < 1 ||
        readlink("/proc/self/exe", program, sizeof(program) - 1) < 0 ||
        !ta_container_parse(program, argv, &container) || !stop_preloading())
        return;
    const char *reason =
        container.options ? obstacle(program, argv, &container, folder) : NULL;

    if (reason)
        refuse(folder, container.name, reason);
    else if (container.options)
        start_recording(program, argv, (size_t)count, &container, folder);
    execv(program, argv);
}
