#include "lib/application/application.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/wire.h"

/* A larger file is known by its size and these pieces of it. The first holds
 * an executable's build id, which the linker derives from all the rest. */
#define PIECES 16
#define PIECE_BYTES 65536
#define CHECK_VALUES 4096

static const struct interpreter {
    const char *name;    /* without its version */
    const char *valued;  /* the options whose value is the next word */
    const char *inlined; /* those that are followed by code, not a script */
} interpreters[] = {
    {"python", "-W -X --check-hash-based-pycs", "-c"},
    {"pypy", "-W -X --jit", "-c"},
    {"julia", "-t -p -J -C -L --threads --procs --sysimage", "-e -E --eval"},
    {"Rscript", "", "-e"},
    {"R", "", "-e"},
    {"perl", "-I", "-e -E"},
    {"ruby", "-I -r", "-e"},
    {"lua", "-l", "-e"},
    {"tclsh", "-encoding", ""},
    {"octave", "-p --path", "--eval"},
    {"octave-cli", "-p --path", "--eval"},
    {"java", "-cp -classpath", ""},
};

static const struct interpreter *interpreter_at(const char *path)
{
    const char *name = basename(path);

    for (size_t i = 0; i < TA_COUNT(interpreters); i++) {
        size_t size = strlen(interpreters[i].name);

        if (!strncmp(name, interpreters[i].name, size) &&
            (!name[size] || strchr("0123456789", name[size])))
            return &interpreters[i];
    }
    return NULL;
}

bool ta_application_is_interpreter(const char *path)
{
    return interpreter_at(path);
}

static bool is_file(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* Python looks in the working folder and PYTHONPATH before its own. */
static const char *find_module(const struct ta_shell *shell, const char *name)
{
    const char *listed = ta_shell_variable(shell, "PYTHONPATH");
    char *folders = ta_shell_printf(shell, ".:%s", listed ? listed : "");
    char *module = ta_shell_printf(shell, "%s", name);

    for (char *dot = module; (dot = strchr(dot, '.'));)
        *dot = '/';
    for (char *folder;
         !shell->memory->failed && (folder = strsep(&folders, ":"));)
        for (int package = 1; *folder && package >= 0; package--) {
            const char *path = ta_shell_printf(
                shell, "%s/%s%s.py", ta_shell_path(shell, folder), module,
                package ? "/__main__" : "");

            if (is_file(path))
                return path;
        }
    return NULL;
}

/* Move *argv to the word that names the script, and give its file. With NULL
 * the interpreter is the application: *argv is then before its code or its
 * installed module, which count as arguments. */
static const char *find_script(const struct interpreter *interpreter,
                               const struct ta_shell *shell, char *const **argv)
{
    for (char *const *at = *argv + 1; *at; at++) {
        const char *word = *at;

        *argv = at - 1;
        if (ta_word_among(word, interpreter->inlined))
            return NULL;
        if (!strcmp(word, "-m") && at[1] && strcmp(at[1], "mpi4py") != 0) {
            const char *module = find_module(shell, at[1]);

            *argv = module ? at + 1 : *argv;
            return module;
        }
        if (!strncmp(word, "--file=", strlen("--file=")))
            word += strlen("--file=");
        if (*word != '-') {
            const char *path = ta_shell_path(shell, word);

            *argv = is_file(path) ? at : *argv;
            return *argv == at ? path : NULL;
        }
        if (at[1] &&
            (!strcmp(word, "-m") || ta_word_among(word, interpreter->valued)))
            at++;
    }
    return NULL;
}

static struct ta_hash hash_content(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    struct ta_buffer sample = {0};
    struct ta_hash hash = {0};
    struct stat status;
    bool good = fd >= 0 && !fstat(fd, &status) && S_ISREG(status.st_mode);
    off_t size = good ? status.st_size : 0;
    off_t stride = (size - PIECE_BYTES) / (PIECES - 1);

    if (stride < PIECE_BYTES)
        stride = PIECE_BYTES;
    ta_wire_put_u64(&sample, (uint64_t)size);
    for (off_t at = 0, i = 0; good && at < size && i < PIECES;
         at += stride, i++) {
        off_t bytes = size - at < PIECE_BYTES ? size - at : PIECE_BYTES;
        char *room = ta_buffer_extend(&sample, (size_t)bytes);

        good = room && pread(fd, room, (size_t)bytes, at) == bytes;
    }
    if (good && size)
        hash = ta_hash_of(sample.data, sample.size);
    if (fd >= 0)
        close(fd);
    ta_buffer_clear(&sample);
    return hash;
}

void ta_application_identify(struct ta_about *about,
                             const struct ta_shell *shell, const char *path,
                             char *const *argv)
{
    char real[PATH_MAX];
    const char *name = *argv;
    const struct interpreter *interpreter = interpreter_at(name);

    if (!interpreter && realpath(path, real))
        interpreter = interpreter_at(real);
    const char *script =
        interpreter ? find_script(interpreter, shell, &argv) : NULL;

    if (script) {
        path = script;
        name = strncmp(*argv, "--file=", strlen("--file=")) ? *argv : script;
        /* Rscript starts R with this before the script's arguments. */
        argv += argv[1] && strcmp(argv[1], "--args") == 0;
    }
    ta_about_set_command(about, argv);
    snprintf(about->executable, sizeof(about->executable), "%s",
             basename(name));
    if (realpath(path, real))
        path = real;
    snprintf(about->path, sizeof(about->path), "%.*s",
             (int)sizeof(about->path) - 1, path);
    about->identified = true;
    /* Code in the arguments is the same under any copy of its interpreter. */
    if (interpreter && !script)
        path = interpreter->name;
    else
        about->identity.content = hash_content(path);
    about->identity.place = ta_hash_of(path, strlen(path));
}

bool ta_identity_equal(const struct ta_hash *a, const struct ta_hash *b)
{
    static const struct ta_hash unset;

    return !memcmp(a, b, sizeof(*a)) && memcmp(a, &unset, sizeof(*a)) != 0;
}

bool ta_about_same_program(const struct ta_about *a, const struct ta_about *b)
{
    if (!*a->executable || !*b->executable)
        return true;
    if (a->identified && b->identified)
        return ta_identity_equal(&a->identity.place, &b->identity.place);
    return strcmp(a->executable, b->executable) == 0;
}

size_t ta_argument_size(const char *text)
{
    size_t size = 0;

    for (bool quoted = false; text[size] && (quoted || text[size] != ' ');
         size++) {
        if (!quoted && text[size] == '\\' && text[size + 1])
            size++;
        else if (text[size] == '\'')
            quoted = !quoted;
    }
    return size;
}

static bool names_secret(const char *word, size_t size)
{
    static const char *const signs[] = {"token", "pass", "pwd",  "secret",
                                        "key",   "auth", "cred", "licen"};

    for (size_t at = 0; at < size; at++)
        for (size_t i = 0; i < TA_COUNT(signs); i++)
            if (!strncasecmp(word + at, signs[i], strlen(signs[i])))
                return true;
    return false;
}

/* Whatever lets a job test its arguments lets a reader test guesses. So values
 * that are labelled as secrets, and URLs with a login, do not count at all,
 * and the rest give only 12 bits, which countless guesses share. Never 0. */
static uint32_t check_of(const char *arguments)
{
    char kept[TA_MAX_ARGUMENT_BYTES + 1];
    size_t used = 0;
    bool hidden = false;

    while (*arguments) {
        size_t size = ta_argument_size(arguments);
        const char *equals = memchr(arguments, '=', size);
        size_t label = equals ? (size_t)(equals - arguments) : size;
        bool secret = names_secret(arguments, label);
        bool login =
            memmem(arguments, size, "://", 3) && memchr(arguments, '@', size);
        size_t shown = hidden || login ? 0 : secret ? label : size;
        bool quoted = *arguments == '\'' && shown && shown < size;

        memcpy(kept + used, arguments + quoted, shown - quoted);
        used += shown - quoted;
        kept[used++] = '\0';
        hidden = !hidden && secret && !equals && *arguments == '-';
        arguments += size + (arguments[size] != '\0');
    }
    struct ta_hash hash = ta_hash_of(used ? kept : "", used);

    return 1 + (hash.bytes[0] | (uint32_t)hash.bytes[1] << 8) % CHECK_VALUES;
}

bool ta_arguments_fit(const struct ta_about *recorded, const char *arguments)
{
    return recorded->has_arguments
               ? strcmp(recorded->arguments, arguments) == 0
               : recorded->arguments_check == check_of(arguments);
}

void ta_about_conceal(struct ta_about *about)
{
    if (about->has_arguments && !about->by_name)
        about->arguments_check = check_of(about->arguments);
    about->has_arguments = false;
    about->arguments[0] = about->path[0] = '\0';
    about->identity.launch = (struct ta_hash){0};
    /* For coupled programs, identity.place is a hash of their command lines. */
    if (about->coupled)
        about->identity.place = (struct ta_hash){0};
}

void ta_about_assign(struct ta_about *about, const char *executable)
{
    snprintf(about->executable, sizeof(about->executable), "%s",
             executable ? basename(executable) : "");
    about->by_name = executable;
    about->identified = about->coupled = false;
    about->identity = (struct ta_identity){0};
    about->arguments_check = 0;
    about->path[0] = '\0';
}
