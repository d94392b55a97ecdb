#include "tools/common/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/file.h"

/* The command whose --help a usage message points to. */
static const char *current_program = "topoaware";

TA_PRINTF(1, 0)
static void print_line(const char *format, va_list args)
{
    struct ta_error plain;
    char line[sizeof(plain.message)];

    vsnprintf(line, sizeof(line), format, args);
    ta_error_set(&plain, TA_OK, "%s", line);
    fprintf(stderr, "topoaware: %s\n", plain.message);
}

void cli_note(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    print_line(format, args);
    va_end(args);
}

int cli_failf(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    print_line(format, args);
    va_end(args);
    return CLI_FAILED;
}

int cli_fail(const struct ta_error *err)
{
    return cli_failf("%s", err->message);
}

int cli_usage(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    print_line(format, args);
    va_end(args);
    fprintf(stderr, "Try '%s --help'.\n", current_program);
    return CLI_USAGE;
}

void cli_warnings(struct ta_warnings *warnings)
{
    for (size_t i = 0; i < warnings->count; i++)
        cli_note("warning: %s", warnings->lines[i]);
    if (warnings->dropped)
        cli_note("warning: and %zu more", warnings->dropped);
    warnings->count = warnings->dropped = 0;
}

static void list_commands(FILE *out, const char *summary,
                          const struct cli_command *commands)
{
    fprintf(out, "Usage: %s COMMAND [OPTION...]\n%s\n\nCommands:\n",
            current_program, summary);
    for (const struct cli_command *c = commands; c->name; c++)
        fprintf(out, "  %-9s %s\n", c->name, c->summary);
    fprintf(out, "\n'%s COMMAND --help' describes a command.\n",
            current_program);
}

int cli_dispatch(const char *program, const char *summary,
                 const struct cli_command *commands, int argc, char **argv)
{
    static char help_option[] = "--help";

    current_program = program;
    if (argc < 2) {
        list_commands(stderr, summary, commands);
        return CLI_USAGE;
    }
    if (strcmp(argv[1], "help") == 0) {
        memmove(argv + 1, argv + 2, (size_t)(argc - 2) * sizeof(*argv));
        argv[argc - 1] = help_option;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        list_commands(stdout, summary, commands);
        return CLI_OK;
    }
    for (const struct cli_command *c = commands; c->name; c++) {
        if (strcmp(argv[1], c->name) == 0 && c->run)
            return c->run(argc - 1, argv + 1);
    }
    return cli_usage("unknown command '%.60s'", argv[1]);
}

int cli_parse(const struct ta_usage *usage, int argc, char **argv)
{
    struct ta_error err;
    int count = ta_options_parse(usage, argc, argv, &err);

    current_program = usage->program;
    if (count == TA_OPTIONS_HELP) {
        struct ta_buffer help = {0};

        ta_options_help(usage, &help);
        exit(cli_finish(cli_output(&help, NULL)));
    }
    if (count < 0)
        exit(cli_usage("%s", err.message));
    return count;
}

static int write_through(const struct ta_buffer *text, const char *path,
                         struct ta_error *err)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    int status = 0;

    if (fd < 0 || ta_file_write_all(fd, text->data, text->size))
        status = TA_FAIL_SYSTEM(err, "cannot write %s", path);
    if (fd >= 0 && close(fd) && status == 0)
        status = TA_FAIL_SYSTEM(err, "cannot write %s", path);
    return status;
}

static int write_text(const struct ta_buffer *text, const char *path,
                      struct ta_error *err)
{
    struct stat old;

    if (!path || strcmp(path, "-") == 0) {
        if (fflush(stdout) ||
            ta_file_write_all(STDOUT_FILENO, text->data, text->size))
            return TA_FAIL_SYSTEM(err, "cannot write to standard output");
        return 0;
    }
    if (lstat(path, &old)) {
        mode_t mask = umask(0);

        umask(mask);
        return ta_file_replace(path, text->data, text->size, 0666 & ~mask, err);
    }
    /* A device, a pipe or a link must stay what it is. */
    if (!S_ISREG(old.st_mode))
        return write_through(text, path, err);
    return ta_file_replace(path, text->data, text->size, old.st_mode & 0777,
                           err);
}

int cli_output(struct ta_buffer *text, const char *path)
{
    struct ta_error err;
    bool failed = ta_buffer_check(text, &err) || write_text(text, path, &err);

    ta_buffer_clear(text);
    return failed ? cli_fail(&err) : CLI_OK;
}

int cli_output_json(struct ta_json *json)
{
    struct ta_buffer text = {0};
    struct ta_error err;

    if (ta_json_print(json, TA_JSON_INDENTED, &text, &err) == 0)
        return cli_output(&text, NULL);
    ta_buffer_clear(&text);
    return cli_fail(&err);
}

int cli_finish(int status)
{
    errno = 0;
    if ((fflush(stdout) == 0 && !ferror(stdout)) || status != CLI_OK)
        return status;
    return cli_failf("cannot write to standard output: %s",
                     strerror(errno ? errno : EIO));
}
