#include "lib/application/command.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/application/application.h"
#include "lib/application/container.h"
#include "lib/base/alloc.h"
#include "lib/base/file.h"

#define SHELLS "sh bash dash ash ksh zsh"
#define MAX_SCRIPT_BYTES 65536
#define MAX_PROGRAMS 32 /* looked at for one command */

/* Programs that run the rest of their command line. If an option is missing
 * here, its value is taken for the program, and no profile is found. */
static const struct wrapper {
    const char *name;
    const char *valued; /* the options whose value is the next word */
    unsigned operands;  /* before the command */
} wrappers[] = {
    {"env", "-u --unset -C --chdir", 0},
    {"exec", "-a", 0},
    {"numactl",
     "-i -m -N -C -p -P --interleave --membind --cpunodebind --physcpubind "
     "--preferred",
     0},
    {"taskset", "", 1},
    {"hwloc-bind", "", 1},
    {"likwid-pin", "-c -C -s", 0},
    {"nice", "-n --adjustment", 0},
    {"ionice", "-c -n --class --classdata", 0},
    {"chrt", "", 1},
    {"prlimit", "", 0},
    {"nohup", "", 0},
    {"setsid", "", 0},
    {"stdbuf", "-i -o -e", 0},
    {"time", "-f -o --format --output", 0},
    {"timeout", "-s -k --signal --kill-after", 1},
    {"strace", "-o -e -s", 0},
    {"valgrind", "", 0},
};

struct search {
    struct ta_command *command;
    const char *folder; /* of the application */
    unsigned programs;
    unsigned depth; /* of scripts */
    bool found;
};

static void add_name(struct ta_command *command, const char *word)
{
    for (unsigned i = 0; i < command->name_count; i++)
        if (strcmp(command->names[i], basename(word)) == 0)
            return;
    if (command->name_count < TA_MAX_COMMAND_NAMES)
        snprintf(command->names[command->name_count++],
                 sizeof(command->names[0]), "%s", basename(word));
}

static char *const *enter(struct ta_shell *shell,
                          const struct ta_container *container)
{
    const char *image = container->image ? *container->image : container->name;
    char real[PATH_MAX];

    if (!container->command || strstr(image, TA_UNKNOWN))
        return NULL;
    shell->image = ta_shell_printf(
        shell, "%s",
        realpath(ta_shell_path(shell, image), real) ? real : image);
    return container->command;
}

/* The command that a wrapper runs, or NULL. */
static char *const *unwrap(struct ta_shell *shell, char *const *argv)
{
    const struct wrapper *wrapper = wrappers;
    struct ta_container container;

    if (ta_container_parse(*argv, argv, &container))
        return enter(shell, &container);
    while (strcmp(wrapper->name, basename(*argv)) != 0)
        if (++wrapper == wrappers + TA_COUNT(wrappers))
            return NULL;
    bool is_env = wrapper == wrappers;

    for (unsigned operands = wrapper->operands; *++argv;) {
        if (is_env && argv[1] && ta_word_among(*argv, "-C --chdir"))
            shell->folder = ta_shell_path(shell, argv[1]);
        else if (is_env && !strncmp(*argv, "--chdir=", strlen("--chdir=")))
            shell->folder = ta_shell_path(shell, *argv + strlen("--chdir="));
        else if (is_env && !strncmp(*argv, "-C", 2))
            shell->folder = ta_shell_path(shell, *argv + 2);
        if (**argv == '-')
            argv += argv[1] && ta_word_among(*argv, wrapper->valued);
        else if (operands)
            operands--;
        else if (!is_env || !ta_shell_assign(shell, *argv))
            return argv;
    }
    return NULL;
}

static bool is_file(const char *path, int access_mode)
{
    struct stat status;

    return !stat(path, &status) && S_ISREG(status.st_mode) &&
           !access(path, access_mode);
}

/* As srun does: PATH, and then the working folder. The file of --multi-prog
 * need not be executable. */
static const char *find_program(const struct ta_shell *shell, const char *name)
{
    const char *listed = ta_shell_variable(shell, "PATH");
    char *folders = strchr(name, '/') || !listed
                        ? NULL
                        : ta_shell_printf(shell, "%s", listed);
    const char *path;

    if (shell->image && ta_container_owns(name))
        return ta_shell_printf(shell, TA_CONTAINER_PATH, shell->image,
                               basename(name));
    for (char *folder; (folder = strsep(&folders, ":"));) {
        if (strstr(folder, TA_UNKNOWN))
            return NULL;
        path =
            ta_shell_printf(shell, "%s/%s", ta_shell_path(shell, folder), name);
        if (is_file(path, X_OK))
            return path;
    }
    path = ta_shell_path(shell, name);
    return is_file(path, F_OK) ? path : NULL;
}

/* A script has an application only if all that it may run is the same one. */
static bool settle(struct search *search, const struct ta_shell *shell,
                   const char *path, char *const *argv)
{
    struct ta_about *kept = &search->command->application;
    struct ta_about about = {0};

    ta_application_identify(&about, shell, path, argv);
    if (strstr(about.arguments, TA_UNKNOWN) ||
        (search->found &&
         (!ta_identity_equal(&kept->identity.place, &about.identity.place) ||
          strcmp(kept->arguments, about.arguments) != 0)))
        return false;
    *kept = about;
    search->found = true;
    search->folder = shell->folder;
    add_name(search->command, about.executable);
    return true;
}

static bool is_shell_script(const struct ta_shell *shell, const char *text)
{
    if (strncmp(text, "#!", 2) != 0)
        return false;
    char *line =
        ta_shell_printf(shell, "%.*s", (int)strcspn(text + 2, "\n"), text + 2);

    for (char *word; (word = strsep(&line, " \t"));)
        if (ta_command_is_shell(word))
            return true;
    return false;
}

static bool read_small(const char *path, struct ta_buffer *text)
{
    return is_file(path, R_OK) &&
           !ta_file_read(path, MAX_SCRIPT_BYTES, text, NULL) && text->size;
}

bool ta_command_is_shell(const char *word)
{
    return ta_word_among(basename(word), SHELLS);
}

bool ta_command_read_script(const struct ta_shell *shell, const char *word,
                            bool for_shell, struct ta_buffer *text)
{
    const char *path = find_program(shell, word);

    if (path && read_small(path, text) && strlen(text->data) == text->size &&
        (for_shell || is_shell_script(shell, text->data)))
        return true;
    ta_buffer_clear(text);
    return false;
}

static bool follow(void *context, struct ta_shell shell, char *const *argv);

static bool follow_text(struct search *search, const struct ta_shell *shell,
                        const char *text, char *const *argv)
{
    unsigned names = search->command->name_count;

    search->depth++;
    bool seen_through =
        ta_shell_walk(*shell, text, argv, follow, search) && search->found;

    search->depth--;
    if (!seen_through) {
        search->command->name_count = names;
        search->found = false;
    }
    return seen_through;
}

/* for_shell says that a shell was told to read the file. */
static bool follow_file(struct search *search, const struct ta_shell *shell,
                        const char *path, char *const *argv, bool for_shell)
{
    struct ta_buffer text = {0};
    bool small = read_small(path, &text);
    bool is_script = small && (for_shell || is_shell_script(shell, text.data));
    bool followed = is_script && follow_text(search, shell, text.data, argv);

    /* Text that is edited in place may run anything else. */
    if (small && !followed && strlen(text.data) == text.size)
        ta_buffer_add(&shell->memory->consulted, text.data, text.size);
    ta_buffer_clear(&text);
    if (followed || (is_script && search->depth))
        return followed;
    return settle(search, shell, path, argv);
}

static bool follow_shell(struct search *search, const struct ta_shell *shell,
                         const char *path, char *const *argv)
{
    char *const *at = argv + 1;
    bool has_text = false;

    for (; *at && **at && strchr("-+", **at); at++) {
        has_text |= (*at)[1] != '-' && strchr(*at, 'c');
        at += at[1] && (*at)[1] != '-' && strpbrk(*at, "oO");
    }
    if (*at && !has_text) {
        add_name(search->command, *at);
        return follow_file(search, shell, ta_shell_path(shell, *at), at, true);
    }
    if (*at && !strstr(*at, TA_UNKNOWN) &&
        follow_text(search, shell, *at, at + 1))
        return true;
    return !search->depth && settle(search, shell, path, argv);
}

static bool follow(void *context, struct ta_shell shell, char *const *argv)
{
    struct search *search = context;

    for (char *const *inner = argv; inner; inner = unwrap(&shell, argv)) {
        argv = inner;
        if (strstr(*argv, TA_UNKNOWN))
            return false;
        add_name(search->command, *argv);
    }
    const char *path = find_program(&shell, *argv);

    if (!path || ++search->programs > MAX_PROGRAMS) {
        if (!search->depth)
            ta_about_set_command(&search->command->application, argv);
        return false;
    }
    /* An interpreter may be a script that starts the real one. */
    if (ta_application_is_interpreter(*argv))
        return settle(search, &shell, path, argv);
    return ta_command_is_shell(*argv)
               ? follow_shell(search, &shell, path, argv)
               : follow_file(search, &shell, path, argv, false);
}

static void name_launch(struct ta_command *command, const char *folder,
                        struct ta_buffer *key)
{
    struct ta_about *about = &command->application;
    char real[PATH_MAX];

    if (realpath(folder, real))
        folder = real;
    command->folder = ta_hash_of(folder, strlen(folder));
    command->consulted = ta_hash_of(key->size ? key->data : "", key->size);
    ta_buffer_add(key, &about->identity.place, sizeof(struct ta_hash));
    ta_buffer_add(key, about->arguments, strlen(about->arguments) + 1);
    ta_buffer_puts(key, folder);
    if (!key->failed)
        about->identity.launch = ta_hash_of(key->data, key->size);
}

void ta_command_resolve(struct ta_command *command, char *const *argv,
                        const char *folder)
{
    struct ta_shell_memory memory = {0};
    char here[PATH_MAX];
    struct ta_shell shell = {.memory = &memory,
                             .image = ta_container_of_step(),
                             .folder = getcwd(here, sizeof(here)) ? here
                                                                  : TA_UNKNOWN};
    struct search search = {.command = command};

    memset(command, 0, sizeof(*command));
    if (!argv || !*argv)
        return;
    ta_about_set_command(&command->typed, argv);
    if (folder && *folder)
        shell.folder = ta_shell_path(&shell, folder);
    if (follow(&search, shell, argv) && !memory.failed)
        name_launch(command, search.folder, &memory.consulted);
    else if (command->application.identified ||
             !*command->application.executable)
        command->application = command->typed;
    ta_shell_memory_clear(&memory);
}
