/* topoaware profile: its table of subcommands, and the smaller ones. */
#include <stdio.h>
#include <string.h>

#include "lib/base/buffer.h"
#include "lib/base/span.h"
#include "lib/profile/formats/market.h"
#include "lib/profile/load.h"
#include "lib/profile/store.h"
#include "lib/profile/total.h"
#include "tools/topoaware/commands.h"
#include "tools/topoaware/profile_commands.h"

enum ta_kind profile_kind(const char *name, size_t size)
{
    for (unsigned k = 0; k < TA_KINDS; k++)
        if (ta_span_is((struct ta_span){name, size}, ta_kind_name(k)))
            return k;
    cli_usage("unknown kind '%.*s'; there are point-to-point, collective, "
              "one-sided and file",
              (int)size, name);
    return TA_KINDS;
}

void profile_print_text(const char *text)
{
    for (; *text; text++)
        putchar(*text == '\n'                                   ? ' '
                : (unsigned char)*text < ' ' || *text == '\x7f' ? '?'
                                                                : *text);
}

static void put_if_known(struct ta_json *json, const char *key, double value)
{
    if (value > 0)
        ta_json_put_double(json, key, value);
    else
        ta_json_put_string(json, key, NULL);
}

void profile_put_about(struct ta_json *json, uint32_t ranks,
                       const struct ta_about *about)
{
    put_if_known(json, "ranks", ranks);
    ta_json_put_string(json, "executable",
                       *about->executable ? about->executable : NULL);
    ta_json_put_string(json, "arguments",
                       about->has_arguments ? about->arguments : NULL);
    ta_json_put_string(json, "origin", about->origin);
    ta_json_put_bool(json, "partial", about->partial);
    ta_json_put_bool(json, "failed", about->failed);
    ta_json_put_string(json, "application", *about->path ? about->path : NULL);
    put_if_known(json, "created", (double)about->created_s);
    put_if_known(json, "run_seconds", about->run_s);
    put_if_known(json, "mpi_share", about->mpi_share);
    ta_json_put_string(json, "mpi_library",
                       *about->mpi_library ? about->mpi_library : NULL);
}

static int read_header(const struct ta_store_entry *entry,
                       struct ta_header *header, struct ta_error *err)
{
    if (entry->stored)
        return ta_stored_read_header(entry->path, header, err);
    struct ta_profile *profile = ta_profile_load(entry->path, 0, NULL, err);

    if (!profile)
        return -1;
    header->ranks = profile->ranks;
    header->about = profile->about;
    ta_profile_destroy(profile);
    return 0;
}

static void print_entry(const struct ta_store_entry *entry,
                        const struct ta_header *header)
{
    const struct ta_about *about = &header->about;
    char ranks[16] = "any";

    if (header->ranks)
        snprintf(ranks, sizeof(ranks), "%u", header->ranks);
    printf("%-20s %-8s %7s  ", entry->number > 1 ? entry->label : entry->name,
           ta_scope_name(entry->scope), ranks);
    profile_print_text(*about->executable ? about->executable : "-");
    if (*about->arguments)
        putchar(' ');
    profile_print_text(about->arguments);
    printf("%s%s\n",
           about->partial  ? " (partial)"
           : about->failed ? " (failed)"
                           : "",
           entry->replaced ? " (replaced)" : "");
}

struct listing {
    struct ta_json *json; /* NULL for text */
    bool replaced_too;
};

static int list_entry(void *context, const struct ta_store_entry *entry,
                      struct ta_error *err)
{
    const struct listing *listing = context;
    struct ta_json *json = listing->json;
    struct ta_header header = {0};

    if (entry->replaced && !listing->replaced_too)
        return 0;
    if (read_header(entry, &header, err)) {
        cli_note("warning: %s", err->message);
    } else if (json) {
        ta_json_open_object(json, NULL);
        ta_json_put_string(json, "name", entry->name);
        ta_json_put_string(json, "id", entry->label);
        ta_json_put_bool(json, "replaced", entry->replaced);
        ta_json_put_string(json, "scope", ta_scope_name(entry->scope));
        ta_json_put_string(json, "path", entry->path);
        profile_put_about(json, header.ranks, &header.about);
        ta_json_close(json);
    } else {
        print_entry(entry, &header);
    }
    return 0;
}

static int profile_list(int argc, char **argv)
{
    bool as_json = false;
    bool all = false;
    struct profile_place place = {0};
    const struct ta_option options[] = {
        {"all", NULL, "also list those that were replaced", .flag = &all},
        PROFILE_PROJECT_OPTION(&place,
                               "list only what this project's folder holds"),
        CLI_JSON_OPTION(&as_json),
        {0}};
    const struct ta_usage usage = {.program = "topoaware profile list",
                                   .summary =
                                       "List your profiles, your projects', "
                                       "the site's and the shipped ones.",
                                   .options = options};
    struct ta_json json = {0};
    struct ta_warnings warnings = {0};
    struct ta_error err;

    cli_parse(&usage, argc, argv);
    struct listing listing = {as_json ? &json : NULL, all};
    int status = profile_enter(&place);

    if (status != CLI_OK)
        return status;
    ta_store_warn(&warnings);
    cli_warnings(&warnings);
    if (as_json) {
        ta_json_open_object(&json, NULL);
        ta_json_open_array(&json, "profiles");
    } else {
        printf("%-20s %-8s %7s  %s\n", "NAME", "SCOPE", "RANKS", "FOR");
    }
    if (place.project
            ? ta_store_each_in(place.scope, list_entry, &listing, &err)
            : ta_store_each(NULL, all, list_entry, &listing, &err)) {
        ta_json_clear(&json);
        return cli_fail(&err);
    }
    return as_json ? cli_output_json(&json) : CLI_OK;
}

/* only is a kind, or TA_KINDS for the weighted sum of all. */
static int write_matrix(struct ta_profile *profile, enum ta_kind only,
                        bool messages, struct ta_buffer *out,
                        struct ta_error *err)
{
    for (unsigned k = 0; only != TA_KINDS && k < TA_KINDS; k++)
        profile->kind[k].weight = k == only;
    struct ta_traffic *matrix = ta_profile_pairs(profile, err);
    int status = -1;

    if (matrix && messages && !matrix->messages && matrix->first[matrix->ranks])
        ta_error_set(err, TA_EINPUT, "the profile has no message counts");
    else if (matrix)
        status = ta_market_write(
            matrix, messages ? matrix->messages : matrix->bytes, out, err);
    ta_traffic_destroy(matrix);
    return status;
}

static int profile_export(int argc, char **argv)
{
    const char *kind = NULL;
    const char *path = NULL;
    bool messages = false;
    unsigned ranks = 0;
    const struct ta_option options[] = {
        {"kind", "KIND", "only point-to-point, collective, one-sided or file",
         .text = &kind},
        {"messages", NULL, "write message counts, not bytes",
         .flag = &messages},
        PROFILE_RANKS_OPTION(&ranks),
        CLI_OUTPUT_OPTION(&path),
        {0}};
    const struct ta_usage usage = {
        .program = "topoaware profile export",
        .operands = "PROFILE",
        .summary = "Write the bytes between ranks as Matrix Market.",
        .options = options,
        .min_operands = 1,
        .max_operands = 1};
    struct ta_warnings warnings = {0};
    struct ta_buffer out = {0};
    struct ta_error err;

    cli_parse(&usage, argc, argv);
    enum ta_kind only = kind ? profile_kind(kind, strlen(kind)) : TA_KINDS;

    if (kind && only == TA_KINDS)
        return CLI_USAGE;
    struct ta_profile *profile =
        ta_profile_load(argv[0], ranks, &warnings, &err);
    int status =
        profile ? write_matrix(profile, only, messages, &out, &err) : -1;

    cli_warnings(&warnings);
    ta_profile_destroy(profile);
    if (!status)
        return cli_output(&out, path);
    ta_buffer_clear(&out);
    return cli_fail(&err);
}

static int profile_remove(int argc, char **argv)
{
    struct profile_place place = {0};
    unsigned ranks = 0;
    const struct ta_option options[] = {
        {"ranks", "N", "remove only the profiles for this rank count",
         .count = &ranks, .min = 1, .max = TA_MAX_RANKS},
        {"site", NULL, "remove the site's profile, not yours",
         .flag = &place.site},
        PROFILE_PROJECT_OPTION(&place,
                               "remove this project's profile, not yours"),
        {0}};
    const struct ta_usage usage = {.program = "topoaware profile remove",
                                   .operands = "NAME...",
                                   .summary = "Remove registered profiles.",
                                   .options = options,
                                   .min_operands = 1,
                                   .max_operands = TA_ANY_OPERANDS};
    int count = cli_parse(&usage, argc, argv);
    int status = profile_enter(&place);
    struct ta_error err;

    if (status != CLI_OK)
        return status;
    for (int i = 0; i < count; i++)
        if (ta_store_remove(place.scope, argv[i], ranks, &err))
            status = cli_fail(&err);
    return status;
}

static int profile_restore(int argc, char **argv)
{
    struct profile_place place = {0};
    const struct ta_option options[] = {
        {"site", NULL, "restore the site's profile, not yours",
         .flag = &place.site},
        PROFILE_PROJECT_OPTION(&place,
                               "restore this project's profile, not yours"),
        {0}};
    const struct ta_usage usage = {.program = "topoaware profile restore",
                                   .operands = "NAME[@N]",
                                   .summary = "Undo a replacement.",
                                   .options = options,
                                   .min_operands = 1,
                                   .max_operands = 1};
    struct ta_replaced replaced;
    struct ta_error err;

    cli_parse(&usage, argc, argv);
    int status = profile_enter(&place);

    if (status != CLI_OK)
        return status;
    if (ta_store_restore(place.scope, argv[0], &replaced, &err))
        return cli_fail(&err);
    printf("restored %s\n", argv[0]);
    argv[0][strcspn(argv[0], "@")] = '\0';
    profile_note_added(&place, argv[0], &replaced);
    return CLI_OK;
}

int cmd_profile(int argc, char **argv)
{
    static const struct cli_command commands[] = {
        {"add", "register files or patterns under a name", profile_add},
        {"list", "list the registered profiles", profile_list},
        {"show", "describe a profile, a file or a pattern", profile_show},
        {"export", "write a profile as Matrix Market", profile_export},
        {"remove", "remove registered profiles", profile_remove},
        {"restore", "undo a replacement", profile_restore},
        {0}};

    return cli_dispatch("topoaware profile",
                        "Keep the traffic of your applications.", commands,
                        argc, argv);
}
