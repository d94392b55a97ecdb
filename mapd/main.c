/* mapd: answers the Slurm plugin's requests for rank orders. */
#include "config.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/text/options.h"
#include "mapd/log.h"
#include "mapd/notify.h"
#include "mapd/server.h"

#define EXIT_USAGE 2

struct arguments {
    struct settings_source source;
    bool foreground;
    bool check;
    bool version;
};

/* An exit status, or -1 to go on. */
static int parse_arguments(int argc, char **argv, struct arguments *args)
{
    const struct ta_option options[] = {
        {"foreground", NULL, "stay in the foreground and log to standard error",
         .flag = &args->foreground, .letter = 'F'},
        {"config", "FILE",
         "the settings (default: " TA_SYSCONFDIR
         "/topoaware/mapd.yaml, if it exists)",
         .text = &args->source.file},
        {"socket", "PATH", "where to listen (default: " TA_DEFAULT_SOCKET ")",
         .text = &args->source.socket},
        {"machine", "FILE", "the network (default: ask Slurm)",
         .text = &args->source.machine},
        {"cache", "DIR", "where to keep profiles and answers",
         .text = &args->source.cache},
        {"check", NULL, "read the settings and the machine, report, and exit",
         .flag = &args->check},
        {"version", NULL, "print the version", .flag = &args->version},
        {0},
    };
    const struct ta_usage usage = {
        .program = "mapd",
        .summary = "Find rank orders for topoaware's Slurm plugin.",
        .options = options};
    struct ta_buffer help = {0};
    struct ta_error err;
    int count = ta_options_parse(&usage, argc, argv, &err);

    if (count == TA_OPTIONS_HELP) {
        ta_options_help(&usage, &help);
        fputs(help.data ? help.data : "", stdout);
        ta_buffer_clear(&help);
        return EXIT_SUCCESS;
    }
    if (count < 0) {
        log_line("%s; see mapd --help", err.message);
        return EXIT_USAGE;
    }
    if (args->version) {
        puts("mapd (" PACKAGE_NAME ") " PACKAGE_VERSION);
        return EXIT_SUCCESS;
    }
    return -1;
}

/* Were 0, 1 or 2 closed, a client's socket could become the log. */
static void open_standard_streams(void)
{
    int fd;

    do
        fd = open("/dev/null", O_RDWR);
    while (fd >= 0 && fd <= STDERR_FILENO);
    if (fd >= 0)
        close(fd);
}

int main(int argc, char **argv)
{
    static struct server server;
    struct arguments args = {0};
    struct ta_error err;
    int status = parse_arguments(argc, argv, &args);

    if (status >= 0)
        return status;
    open_standard_streams();
    ta_alloc_keep_freed();
    status = server_open(&server, &args.source, &err);
    if (!status && (args.check || server.settings.machine))
        status = server_read_machine(&server, &err);
    if (!status && !args.check)
        status = server_listen(&server, &err);
    /* The folder stays, since the settings may hold relative paths. */
    if (!status && !args.check && !args.foreground) {
        status = daemon(1, 0)
                     ? TA_FAIL_SYSTEM(&err, "cannot leave the foreground")
                     : 0;
        log_to_syslog();
    }
    if (status) {
        log_line("%s", err.message);
    } else if (!args.check) {
        /* The variable may have been meant for whatever started mapd. */
        if (notify_ready(&err))
            log_line("warning: %s", err.message);
        server_run(&server);
    }
    server_close(&server);
    return status ? EXIT_FAILURE : EXIT_SUCCESS;
}
