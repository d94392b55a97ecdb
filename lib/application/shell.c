#include "lib/application/shell.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_WORDS 512
#define MAX_MEMORY_BYTES 8388608
#define NAME_LETTERS                                                           \
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"

/* Built-ins and utilities that start no program of the user's. */
#define HARMLESS                                                               \
    ": [ [[ test true false echo printf exit return wait trap ulimit umask "   \
    "set unset sleep date hostname pwd printenv mkdir rm cp mv ln touch cat "  \
    "tee grep cut tr sort head tail sed awk ls chmod nvidia-smi rocm-smi"
/* These may change any variable, PATH among them. */
#define LOADERS "module ml source . conda spack"

struct ta_shell_text {
    struct ta_shell_text *next;
    char text[];
};

struct script {
    struct ta_shell shell;
    const char *at;
    const char *name;       /* $0 */
    char *const *arguments; /* NULL once they are unknown */
    unsigned depth;         /* of if, case, loops and brackets */
    bool guarded;           /* the command follows || */
    bool wants_pattern;     /* of a case */
    bool lost;
    char *words[MAX_WORDS + 1];
    unsigned count;
    struct ta_buffer word;
    bool started;     /* there is a word, though it may be empty */
    bool redirection; /* the word is a file to read or write */
};

bool ta_word_among(const char *word, const char *list)
{
    size_t size = strlen(word);

    for (const char *at = list; size && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ' ') && (!at[size] || at[size] == ' '))
            return true;
    return false;
}

void ta_shell_memory_clear(struct ta_shell_memory *memory)
{
    while (memory->texts) {
        struct ta_shell_text *next = memory->texts->next;

        free(memory->texts);
        memory->texts = next;
    }
    ta_buffer_clear(&memory->consulted);
}

char *ta_shell_printf(const struct ta_shell *shell, const char *format, ...)
{
    struct ta_shell_memory *memory = shell->memory;
    va_list values;

    va_start(values, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 1;

    va_end(values);
    memory->bytes += size;
    struct ta_shell_text *kept =
        memory->bytes < MAX_MEMORY_BYTES ? malloc(sizeof(*kept) + size) : NULL;

    if (!kept) {
        memory->failed = true;
        return TA_UNKNOWN;
    }
    va_start(values, format);
    vsnprintf(kept->text, size, format, values);
    va_end(values);
    kept->next = memory->texts;
    memory->texts = kept;
    return kept->text;
}

char *ta_shell_path(const struct ta_shell *shell, const char *path)
{
    return *path == '/' || *path == *TA_UNKNOWN
               ? ta_shell_printf(shell, "%s", path)
               : ta_shell_printf(shell, "%s/%s", shell->folder, path);
}

static bool is_assignment(const char *word)
{
    size_t size = strspn(word, NAME_LETTERS);

    return size && word[size] == '=';
}

bool ta_shell_assign(struct ta_shell *shell, const char *word)
{
    if (!is_assignment(word))
        return false;
    if (shell->count < TA_SHELL_VARIABLES)
        shell->variables[shell->count++] = word;
    else
        shell->memory->failed = true;
    return true;
}

const char *ta_shell_variable(const struct ta_shell *shell, const char *name)
{
    size_t size = strlen(name);

    for (unsigned i = shell->count; i--;)
        if (!strncmp(shell->variables[i], name, size) &&
            shell->variables[i][size] == '=')
            return shell->variables[i] + size + 1;
    return strcmp(name, "PWD") == 0 ? shell->folder : getenv(name);
}

static void add(struct script *script, const char *text, size_t size)
{
    ta_buffer_add(&script->word, text, size);
    script->started = true;
    script->lost |= script->word.failed || script->word.size > MAX_MEMORY_BYTES;
}

static void end_word(struct script *script)
{
    if (!script->started)
        return;
    if (script->count == MAX_WORDS || script->word.failed)
        script->lost = true;
    else if (!script->redirection)
        script->words[script->count++] =
            ta_shell_printf(&script->shell, "%s", script->word.data);
    ta_buffer_truncate(&script->word, 0);
    script->started = script->redirection = false;
}

/* Outside quotes a value is split into words, unless it is being assigned. */
static void add_value(struct script *script, const char *value, bool quoted)
{
    quoted |= script->word.size && is_assignment(script->word.data);
    for (; *value; value++)
        if (!quoted && isspace((unsigned char)*value))
            end_word(script);
        else
            add(script, !quoted && strchr("*?[", *value) ? TA_UNKNOWN : value,
                1);
}

static void add_arguments(struct script *script, bool quoted, bool joined)
{
    char *const *first = script->arguments;

    if (!first)
        add(script, TA_UNKNOWN, 1);
    else if (!*first && !script->word.size)
        script->started = false;
    for (char *const *word = first; word && *word; word++) {
        if (word != first && quoted && joined)
            add(script, " ", 1);
        else if (word != first)
            end_word(script);
        if (quoted)
            add(script, "", 0);
        add_value(script, *word, quoted);
    }
}

static const char *value_of(struct script *script, const char *name)
{
    /* Slurm and MPI give each task its own values of these. */
    static const char *const per_task[] = {"SLURM_PROCID", "SLURM_LOCALID",
                                           "SLURM_NODEID", "SLURMD_NODENAME",
                                           "HOSTNAME"};

    if (isdigit((unsigned char)*name)) {
        char *const *word = script->arguments;

        for (long left = strtol(name, NULL, 10); word && *word && left > 1;
             left--)
            word++;
        return *name == '0' ? script->name
               : !word      ? TA_UNKNOWN
               : *word      ? *word
                            : "";
    }
    const char *value = ta_shell_variable(&script->shell, name);

    for (size_t i = 0; i < sizeof(per_task) / sizeof(*per_task); i++)
        if (strcmp(name, per_task[i]) == 0)
            return value && *value == *TA_UNKNOWN ? value : TA_UNKNOWN;
    if (value && strncmp(name, "SLURM", strlen("SLURM")) != 0)
        ta_buffer_add(&script->shell.memory->consulted, value,
                      strlen(value) + 1);
    return value ? value : TA_UNKNOWN;
}

/* Pass over what is in brackets or backquotes, which has no known value. The
 * variables in it still decide that value. */
static void skip_substitution(struct script *script)
{
    char open = *script->at;
    int close = open == '(' ? ')' : open == '{' ? '}' : open;

    for (unsigned depth = 1; depth && *++script->at;) {
        size_t size = strspn(script->at, NAME_LETTERS);

        if (size && strchr("${", script->at[-1]))
            value_of(script, ta_shell_printf(&script->shell, "%.*s", (int)size,
                                             script->at));
        if (*script->at == close)
            depth--;
        else if (*script->at == open)
            depth++;
    }
    script->at += *script->at != '\0';
    add(script, TA_UNKNOWN, 1);
}

/* What follows a dollar. */
static void expand(struct script *script, bool quoted)
{
    bool braced = *script->at == '{';
    const char *name = script->at + braced;
    size_t size = *name && strchr(braced ? "@*" : "@*0123456789", *name)
                      ? 1
                      : strspn(name, NAME_LETTERS);

    if (*script->at == '(' || (braced && (!size || name[size] != '}'))) {
        skip_substitution(script);
        return;
    }
    script->at = name + size + braced;
    if (!size) {
        script->at += *name && strchr("#?$!-", *name);
        add(script, TA_UNKNOWN, 1);
    } else if (*name == '@' || *name == '*') {
        add_arguments(script, quoted, *name == '*');
    } else {
        name = ta_shell_printf(&script->shell, "%.*s", (int)size, name);
        add_value(script, value_of(script, name), quoted);
    }
}

/* One character of a word, or one expansion. */
static void read_piece(struct script *script, bool quoted)
{
    const char *at = script->at;

    if (*at == '`') {
        skip_substitution(script);
        return;
    }
    script->at++;
    if (*at == '$')
        expand(script, quoted);
    else if (*at == '\\' && at[1] == '\n')
        script->at++;
    else if (*at == '\\' && at[1] && (!quoted || strchr("$`\"\\", at[1])))
        add(script, script->at++, 1);
    else if (*at == '~' && !quoted && !script->started)
        add_value(script, at[1] == '/' ? value_of(script, "HOME") : TA_UNKNOWN,
                  true);
    else
        add(script, !quoted && strchr("*?", *at) ? TA_UNKNOWN : at, 1);
}

static void read_quoted(struct script *script)
{
    char quote = *script->at++;

    add(script, "", 0);
    while (*script->at && *script->at != quote && !script->lost)
        if (quote == '"')
            read_piece(script, true);
        else
            add(script, script->at++, 1);
    script->at += *script->at != '\0';
}

static void start_redirection(struct script *script)
{
    if (script->word.size == 1 && isdigit((unsigned char)*script->word.data))
        script->redirection = true; /* a descriptor's number */
    end_word(script);
    /* A here-document's lines would be taken for commands. */
    script->lost |= strncmp(script->at, "<<", 2) == 0;
    script->at += strspn(script->at, "<>&");
    script->redirection = true;
}

/* Fill words, up to the character that ends the command. */
static void read_command(struct script *script)
{
    script->count = 0;
    while (*script->at && !script->lost) {
        const char *at = script->at;

        if (strchr("<>", *at) || strncmp(at, "&>", 2) == 0) {
            start_redirection(script);
        } else if (strchr(";&|()\n", *at)) {
            break;
        } else if (*at == '#' && !script->started) {
            script->at += strcspn(at, "\n");
        } else if (isspace((unsigned char)*at)) {
            end_word(script);
            script->at++;
        } else if (*at == '\'' || *at == '"') {
            read_quoted(script);
        } else {
            read_piece(script, false);
        }
    }
    end_word(script);
    script->lost |= script->redirection; /* it has no file */
    script->words[script->count] = NULL;
}

static void forget(struct script *script, const char *word)
{
    ta_shell_assign(&script->shell,
                    ta_shell_printf(&script->shell, "%.*s=" TA_UNKNOWN,
                                    (int)strcspn(word, "="), word));
}

/* The command that follows any reserved words; NULL if there is none. */
static char **pass_keywords(struct script *script, char **words)
{
    for (; *words; words++) {
        bool listed = ta_word_among(*words, "case for select");

        if (listed || ta_word_among(*words, "if while until {"))
            script->depth++;
        else if (ta_word_among(*words, "fi done esac }"))
            script->depth -= script->depth > 0;
        else if (!ta_word_among(*words, "then elif else do !"))
            return script->wants_pattern ? NULL : words;
        if (ta_word_among(*words, "case esac"))
            script->wants_pattern = listed;
        else if (listed && words[1])
            forget(script, words[1]);
        if (listed)
            break;
    }
    return NULL;
}

static void shift(struct script *script, const char *count, bool sure)
{
    if (!sure || (count && !isdigit((unsigned char)*count)))
        script->arguments = NULL;
    for (long left = count ? strtol(count, NULL, 10) : 1;
         left > 0 && script->arguments && *script->arguments; left--)
        script->arguments++;
}

/* Carry out a command that only changes the shell; false for any other. */
static bool change_shell(struct script *script, char **words)
{
    struct ta_shell *shell = &script->shell;
    bool sure = !script->depth && !script->guarded;
    char **rest = words;

    while (*rest && is_assignment(*rest))
        rest++;
    if (!*rest || ta_word_among(*words, "export readonly declare read")) {
        for (char **word = words; *word; word++)
            if (sure && is_assignment(*word))
                ta_shell_assign(shell, *word);
            else if (is_assignment(*word) || strcmp(*words, "read") == 0)
                forget(script, *word);
    } else if (strcmp(*words, "cd") == 0) {
        shell->folder =
            sure && words[1] ? ta_shell_path(shell, words[1]) : TA_UNKNOWN;
    } else if (strcmp(*words, "shift") == 0) {
        shift(script, words[1], sure);
    } else if (ta_word_among(*words, LOADERS)) {
        forget(script, "PATH");
    } else if (strcmp(*words, "set") == 0) {
        if (words[1] && (!strchr("-+", *words[1]) || !strcmp(words[1], "--")))
            script->arguments = NULL;
    } else {
        return ta_word_among(*rest, HARMLESS) ||
               (strcmp(*rest, "exec") == 0 && !rest[1]);
    }
    return true;
}

static void pass_separator(struct script *script)
{
    const char *at = script->at;
    bool doubled = *at && at[1] == *at && strchr(";&|", *at);
    /* "cd x && ./app" goes on only if all went well; a test is a branch. */
    bool tested =
        script->count && ta_word_among(*script->words, "[ [[ test grep");

    if (*at == ')' && script->wants_pattern)
        script->wants_pattern = false;
    else if (*at == ')')
        script->depth -= script->depth > 0;
    else if (*at == '(' && script->count)
        script->lost = true; /* a function or an array */
    else if (*at == '(' && !script->wants_pattern)
        script->depth++;
    script->wants_pattern |= doubled && *at == ';';
    if (script->count)
        script->guarded =
            doubled && *at != ';' && (*at == '|' || tested || script->guarded);
    script->at += (*at != '\0') + doubled;
}

bool ta_shell_walk(struct ta_shell shell, const char *text, char *const *argv,
                   bool (*visit)(void *context, struct ta_shell shell,
                                 char *const *words),
                   void *context)
{
    struct script script = {.shell = shell,
                            .at = text,
                            .name = *argv ? *argv : "sh",
                            .arguments = *argv ? argv + 1 : argv};

    while (*script.at && !script.lost && !shell.memory->failed) {
        read_command(&script);
        char **words = pass_keywords(&script, script.words);

        if (words && !script.lost && !change_shell(&script, words)) {
            struct ta_shell own = script.shell;

            while (*words && ta_shell_assign(&own, *words))
                words++;
            script.lost = !visit(context, own, words);
        }
        pass_separator(&script);
    }
    ta_buffer_clear(&script.word);
    return !script.lost && !shell.memory->failed;
}
