/* cli.h - what every command shares: parsing, messages and output. */
#ifndef TA_TOOL_CLI_H
#define TA_TOOL_CLI_H

#include <stdbool.h>

#include "lib/base/buffer.h"
#include "lib/base/error.h"
#include "lib/text/json.h"
#include "lib/text/options.h"

/* Exit statuses, which commands return. */
enum {
    CLI_OK = 0,
    CLI_FAILED = 1,
    CLI_USAGE = 2
};

#define CLI_JSON_OPTION(wanted)                                                \
    {                                                                          \
        "json", NULL, "print JSON", .flag = (wanted)                           \
    }
#define CLI_OUTPUT_OPTION(path)                                                \
    {                                                                          \
        "output", "FILE", "write to FILE, not to standard output",             \
            .text = (path), .letter = 'o'                                      \
    }

/* An entry with no name ends a table. run gets its own name as argv[0]. */
struct cli_command {
    const char *name;
    const char *summary;
    int (*run)(int argc, char **argv);
};

/* Run the command that argv[1] names, or list them for --help. */
int cli_dispatch(const char *program, const char *summary,
                 const struct cli_command *commands, int argc, char **argv);

/* Returns the number of operands, now at argv[0] onward. It ends the process
 * after --help and on bad usage, so call it before acquiring anything. */
int cli_parse(const struct ta_usage *usage, int argc, char **argv);

/* Each prints "topoaware: ..." on stderr, as one line of plain text. */
int cli_fail(const struct ta_error *err);               /* gives CLI_FAILED */
int cli_failf(const char *format, ...) TA_PRINTF(1, 2); /* gives CLI_FAILED */
int cli_usage(const char *format, ...) TA_PRINTF(1, 2); /* gives CLI_USAGE */
void cli_note(const char *format, ...) TA_PRINTF(1, 2);
/* Print the warnings and forget them. */
void cli_warnings(struct ta_warnings *warnings);

/* Write text to path, or to stdout for NULL and "-", and clear it. A regular
 * file is replaced in one step. Returns an exit status. */
int cli_output(struct ta_buffer *text, const char *path);

/* Print a document on stdout and clear it. Returns an exit status. */
int cli_output_json(struct ta_json *json);

/* The status to exit with: a failure if anything written to stdout was lost. */
int cli_finish(int status);

#endif
