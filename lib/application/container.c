#include "lib/application/container.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/application/shell.h"
#include "lib/base/alloc.h"
#include "lib/base/span.h"

#define NAME_BYTES 128

/* srun sets such a variable for each option of a plugin. */
#define PYXIS_OPTION "_SLURM_SPANK_OPTION_pyxis_container_"

/* The options whose value is the next word. */
#define APPTAINER_LETTERS "BHSWos"
#define APPTAINER_VALUED                                                       \
    "--add-caps --app --apply-cgroups --authfile --bind --blkio-weight "       \
    "--blkio-weight-device --cdi-dirs --containlibs --cpu-shares --cpus "      \
    "--cpuset-cpus --cpuset-mems --cwd --device --dmtcp-launch "               \
    "--dmtcp-restart --dns --docker-host --drop-caps --env --env-file "        \
    "--fusemount --home --hostname --memory --memory-reservation "             \
    "--memory-swap --mount --netns-path --network --network-args --no-env "    \
    "--no-mount --overlay --pem-path --pids-limit --pwd --runscript-timeout "  \
    "--scratch --security --tmpdir --workdir"

static const struct runtime {
    const char *name;
    bool has_verbs; /* such as exec, before the options */
    bool names_image;
    const char *letters;
    const char *valued;
} runtimes[] = {
    {"apptainer", true, true, APPTAINER_LETTERS, APPTAINER_VALUED},
    {"singularity", true, true, APPTAINER_LETTERS, APPTAINER_VALUED},
    {"shifter", false, false, "Veim",
     "--env --env-file --image --module --volume"},
    {"ch-run", false, true, "bcgmsu",
     "--bind --cd --gid --mount --storage --uid"},
};

/* In a word such as -eB, the first letter that takes a value ends the flags. */
static char *const *next_option(char *const *at, const char *letters,
                                const char *valued)
{
    const char *word = *at;
    bool takes_next = word[1] == '-'
                          ? ta_word_among(word, valued)
                          : strlen(word + strcspn(word, letters)) == 1;

    return at + 1 + (takes_next && at[1]);
}

static char *const *skip_options(char *const *at, const char *letters,
                                 const char *valued)
{
    while (*at && **at == '-')
        at = next_option(at, letters, valued);
    return at;
}

bool ta_container_parse(const char *program, char *const *argv,
                        struct ta_container *container)
{
    const struct runtime *runtime = runtimes;
    char *const *at = argv + 1;
    bool takes_command = true;

    while (strcmp(runtime->name, basename(program)) != 0)
        if (++runtime == runtimes + TA_COUNT(runtimes))
            return false;
    *container = (struct ta_container){.name = runtime->name};
    if (runtime->has_verbs) {
        at = skip_options(at, "c", "--config");
        if (!*at || !ta_word_among(*at, "exec run"))
            return true;
        takes_command = strcmp(*at++, "exec") == 0;
    }
    container->options = at;
    at = skip_options(at, runtime->letters, runtime->valued);
    if (*at && runtime->names_image)
        container->image = at++;
    if (!runtime->has_verbs)
        at = skip_options(at, runtime->letters, runtime->valued);
    container->command = *at && takes_command ? at : NULL;
    return true;
}

static bool is_set(const char *prefix, const char *option)
{
    char name[NAME_BYTES];

    snprintf(name, sizeof(name), "%s%s", prefix, option);
    for (char *at = name; *at; at++)
        *at = (char)(*at == '-' ? '_' : toupper((unsigned char)*at));
    const char *value = getenv(name);

    return value && *value && !strchr("0fF", *value);
}

bool ta_container_has_flag(const struct ta_container *container,
                           const char *name, char letter)
{
    size_t size = strlen(name);

    for (char *const *at = container->options; *at && **at == '-';
         at = next_option(at, APPTAINER_LETTERS, APPTAINER_VALUED)) {
        const char *word = *at;

        if (word[1] == '-' ? strcspn(word + 2, "=") == size &&
                                 !memcmp(word + 2, name, size)
                           : memchr(word, letter,
                                    strcspn(word, APPTAINER_LETTERS)) != NULL)
            return true;
    }
    return is_set("APPTAINER_", name) || is_set("SINGULARITY_", name);
}

static const char *const prefixes[] = {"APPTAINERENV_", "SINGULARITYENV_"};

static const char *get_prefixed(const struct ta_environment *host,
                                const char *name)
{
    const char *value = NULL;
    char prefixed[NAME_BYTES];

    for (size_t i = 0; !value && i < TA_COUNT(prefixes); i++) {
        snprintf(prefixed, sizeof(prefixed), "%s%s", prefixes[i], name);
        value = ta_environment_get(host, prefixed);
    }
    return value;
}

const char *ta_container_handed_on(const char *name)
{
    return get_prefixed(NULL, name);
}

static const char *get_inside(void *host, const char *name)
{
    const char *value = get_prefixed(host, name);

    return value ? value : ta_environment_get(host, name);
}

/* Apptainer is silent only if its two names for a variable agree. */
static int set_inside(void *host, const char *name, const char *value)
{
    char prefixed[NAME_BYTES];

    for (size_t i = 0; i < TA_COUNT(prefixes); i++) {
        snprintf(prefixed, sizeof(prefixed), "%s%s", prefixes[i], name);
        if (ta_environment_set(host, prefixed, value))
            return -1;
    }
    return 0;
}

struct ta_environment
ta_container_environment(const struct ta_environment *host)
{
    return (struct ta_environment){get_inside, set_inside, (void *)host};
}

bool ta_container_owns(const char *word)
{
    return *word == '/' || !strchr(word, '/');
}

static const char *first_set(const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *value = getenv(names[i]);

        if (value && *value)
            return value;
    }
    return NULL;
}

const char *ta_container_of_step(void)
{
    static const char *const names[] = {
        PYXIS_OPTION "image", "PYXIS_CONTAINER_IMAGE", PYXIS_OPTION "name",
        "PYXIS_CONTAINER_NAME", "SLURM_CONTAINER"};

    return first_set(names, TA_COUNT(names));
}

/* A mount is SOURCE[:PLACE[:FLAGS]]. */
static bool shows(struct ta_span mount, const char *folder)
{
    struct ta_span source, place;

    ta_span_word(&mount, ":", &source);
    if (!ta_span_word(&mount, ":", &place))
        place = source;
    if (place.size != source.size ||
        memcmp(place.at, source.at, place.size) != 0)
        return false;
    while (place.size && place.at[place.size - 1] == '/')
        place.size--;
    return place.size && !strncmp(folder, place.at, place.size) &&
           (folder[place.size] == '/' || !folder[place.size]);
}

int ta_container_check_mount(const char *folder, struct ta_error *err)
{
    static const char *const names[] = {PYXIS_OPTION "mounts",
                                        "PYXIS_CONTAINER_MOUNTS"};
    const char *image = ta_container_of_step();
    const char *listed = first_set(names, TA_COUNT(names));
    struct ta_span rest = ta_span_of(listed ? listed : "");
    struct ta_span mount;

    if (!image)
        return 0;
    if (image == getenv("SLURM_CONTAINER"))
        return TA_FAIL(err, TA_EUNSUPPORTED,
                       "the bundle of --container does not hold the recorder");
    while (ta_span_word(&rest, ",", &mount))
        if (shows(mount, folder))
            return 0;
    return TA_FAIL(err, TA_EUNSUPPORTED,
                   "the container needs --container-mounts=%s:%s", folder,
                   folder);
}

/* A word may be a shell's whole command. */
bool ta_container_hides_variables(const char *const *words, size_t count)
{
    bool inherits_on_request = false;

    for (size_t i = 0; i < count; i++) {
        struct ta_span rest = ta_span_of(words[i]);
        struct ta_span part;
        char text[256];

        while (ta_span_word(&rest, ";&|()=", &part)) {
            snprintf(text, sizeof(text), "%.*s", (int)part.size, part.at);
            if (ta_word_among(basename(text),
                              "podman podman-hpc docker udocker enroot") ||
                (inherits_on_request &&
                 ta_word_among(text, "-E --clearenv --unset-env")))
                return true;
            inherits_on_request |=
                ta_word_among(basename(text), "shifter ch-run");
        }
    }
    return false;
}
