/* topoaware profile show */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/graph/groups.h"
#include "lib/profile/load.h"
#include "lib/profile/shape.h"
#include "lib/profile/total.h"
#include "lib/text/units.h"
#include "tools/topoaware/profile_commands.h"

#define MAX_PRINTED_PINS 16

struct totals {
    uint64_t entries; /* with bytes */
    uint64_t bytes;
    uint64_t messages;
    uint64_t self_bytes;
    uint64_t most_partners;
    bool counted;
};

struct summary {
    const char *name;
    const struct ta_profile *profile;
    struct totals all;
    struct totals kind[TA_KINDS];
    struct ta_shape shape;
    struct ta_buffer pattern; /* of the shape */
    struct ta_buffer scaled;
};

/* Returns whether `peer` is a new partner of rank r. */
static bool meet(uint32_t *met_by, uint32_t r, uint32_t peer)
{
    bool new = met_by[peer] != r + 1;

    met_by[peer] = r + 1;
    return new;
}

/* A pair may be in the rows and in several cliques. `seats` has each rank's
 * places in the list of all cliques' members. */
static uint64_t count_partners(const struct ta_traffic *matrix, uint32_t r,
                               const struct ta_groups *seats,
                               const uint32_t *clique_of, uint32_t *met_by)
{
    uint64_t partners = 0;

    meet(met_by, r, r);
    for (uint32_t s = seats->first[r]; s < seats->first[r + 1]; s++)
        if (matrix->cliques.at[clique_of[seats->member[s]]].size ==
            matrix->ranks)
            return matrix->ranks - 1;
    for (uint32_t s = seats->first[r]; s < seats->first[r + 1]; s++) {
        struct ta_clique clique =
            matrix->cliques.at[clique_of[seats->member[s]]];

        for (uint32_t i = 0; i < clique.size; i++)
            partners += meet(met_by, r, clique.member[i]);
    }
    for (size_t e = matrix->first[r]; e < matrix->first[r + 1]; e++)
        partners += matrix->bytes[e] > 0 && meet(met_by, r, matrix->peer[e]);
    return partners;
}

static int add_up(const struct ta_traffic *matrix, struct totals *sum,
                  struct ta_error *err)
{
    const struct ta_cliques *cliques = &matrix->cliques;
    uint32_t *clique_of =
        ta_alloc(cliques->member_count, sizeof(uint32_t), err);
    uint32_t *met_by = ta_alloc(matrix->ranks, sizeof(*met_by), err);
    struct ta_groups seats = {0};
    bool failed =
        !clique_of || !met_by ||
        ta_groups_init(&seats, cliques->members,
                       (uint32_t)cliques->member_count, matrix->ranks, err);

    *sum = (struct totals){.self_bytes = matrix->self_bytes,
                           .counted = matrix->messages};
    for (uint32_t c = 0, seat = 0; !failed && c < cliques->count; c++) {
        const struct ta_clique *clique = &cliques->at[c];
        uint64_t pairs = (uint64_t)ta_clique_pairs(clique);

        sum->bytes += pairs * (uint64_t)clique->bytes;
        sum->messages += pairs * (uint64_t)clique->messages;
        sum->counted |= clique->messages > 0;
        for (uint32_t i = 0; i < clique->size; i++)
            clique_of[seat++] = c;
    }
    for (size_t e = 0; e < matrix->first[matrix->ranks]; e++) {
        sum->bytes += matrix->bytes[e];
        sum->messages += matrix->messages ? matrix->messages[e] : 0;
    }
    for (uint32_t r = 0; !failed && r < matrix->ranks; r++) {
        uint64_t partners =
            count_partners(matrix, r, &seats, clique_of, met_by);

        sum->entries += partners;
        if (partners > sum->most_partners)
            sum->most_partners = partners;
    }
    ta_groups_clear(&seats);
    free(clique_of);
    free(met_by);
    return failed ? -1 : 0;
}

static bool has_calls(const struct ta_profile *profile, enum ta_kind kind)
{
    return profile->phases.calls_count &&
           kind == ta_profile_calls_kind(profile);
}

static int add_up_kinds(struct summary *summary, struct ta_error *err)
{
    const struct ta_profile *profile = summary->profile;
    int status = 0;

    for (unsigned k = 0; !status && k < TA_KINDS; k++) {
        if (has_calls(profile, k)) {
            struct ta_traffic *total = ta_profile_kind_total(profile, k, err);

            status = total ? add_up(total, &summary->kind[k], err) : -1;
            ta_traffic_destroy(total);
        } else if (profile->kind[k].matrix) {
            status = add_up(profile->kind[k].matrix, &summary->kind[k], err);
        }
    }
    return status;
}

static int summarise(struct summary *summary, struct ta_error *err)
{
    if (!summary->profile->ranks)
        return 0;
    struct ta_traffic *total = ta_profile_total(summary->profile, err);
    int status = !total || add_up(total, &summary->all, err) ||
                         add_up_kinds(summary, err)
                     ? -1
                     : ta_shape_find(total, &summary->shape, err);

    ta_traffic_destroy(total);
    if (summary->shape.in_order)
        ta_pattern_format(&summary->shape.pattern, &summary->pattern);
    if (summary->shape.scales)
        ta_pattern_format(&summary->shape.scaled, &summary->scaled);
    if (summary->pattern.failed || summary->scaled.failed)
        return TA_FAIL(err, TA_ENOMEM, "no memory");
    return status;
}

static void put_totals(struct ta_json *json, const struct totals *totals)
{
    ta_json_put_u64(json, "entries", totals->entries);
    ta_json_put_u64(json, "bytes", totals->bytes);
    if (totals->counted)
        ta_json_put_u64(json, "messages", totals->messages);
    else
        ta_json_put_string(json, "messages", NULL);
    ta_json_put_u64(json, "self_bytes", totals->self_bytes);
    ta_json_put_u64(json, "most_partners", totals->most_partners);
}

static uint64_t bin_start(unsigned bin)
{
    return bin ? (uint64_t)1 << (bin - 1) : 0;
}

static void put_kind(struct ta_json *json, const struct summary *summary,
                     enum ta_kind kind)
{
    uint64_t sizes[TA_SIZE_BINS];

    ta_profile_sizes(summary->profile, kind, sizes);
    ta_json_open_object(json, ta_kind_name(kind));
    ta_json_put_double(json, "weight", summary->profile->kind[kind].weight);
    put_totals(json, &summary->kind[kind]);
    ta_json_open_array(json, "sizes");
    for (unsigned bin = 0; bin < TA_SIZE_BINS; bin++) {
        if (!sizes[bin])
            continue;
        ta_json_open_object(json, NULL);
        ta_json_put_u64(json, "from_bytes", bin_start(bin));
        ta_json_put_u64(json, "messages", sizes[bin]);
        ta_json_close(json);
    }
    ta_json_close(json);
    ta_json_close(json);
}

static void put_grid(struct ta_json *json, const struct summary *summary)
{
    const struct ta_pattern *pattern = &summary->shape.pattern;

    if (!summary->shape.is_grid) {
        ta_json_put_string(json, "grid", NULL);
        return;
    }
    ta_json_open_object(json, "grid");
    ta_json_open_array(json, "dims");
    for (unsigned a = 0; a < pattern->axes; a++)
        ta_json_put_u64(json, NULL, pattern->extent[a]);
    ta_json_close(json);
    ta_json_open_array(json, "periodic");
    for (unsigned a = 0; a < pattern->axes; a++)
        ta_json_put_bool(json, NULL, pattern->periodic[a]);
    ta_json_close(json);
    ta_json_put_double(json, "explained", summary->shape.explained);
    ta_json_put_string(json, "pattern", summary->pattern.data);
    ta_json_put_string(json, "scaled_pattern", summary->scaled.data);
    ta_json_close(json);
}

static int print_json(const struct summary *summary)
{
    const struct ta_profile *profile = summary->profile;
    struct ta_json json = {0};

    ta_json_open_object(&json, NULL);
    ta_json_put_string(&json, "name", summary->name);
    profile_put_about(&json, profile->ranks, &profile->about);
    ta_json_put_string(&json, "pattern", profile->pattern);
    put_totals(&json, &summary->all);
    ta_json_open_object(&json, "kinds");
    for (unsigned k = 0; k < TA_KINDS; k++)
        if (profile->kind[k].matrix || has_calls(profile, k))
            put_kind(&json, summary, k);
    ta_json_close(&json);
    ta_json_open_array(&json, "pins");
    for (uint32_t i = 0; i < profile->pin_count; i++)
        ta_json_put_u64(&json, NULL, profile->pins[i]);
    ta_json_close(&json);
    put_grid(&json, summary);
    profile_put_phases(&json, profile);
    return cli_output_json(&json);
}

static void print_label(const char *label)
{
    printf("%-16s", label);
}

static void print_line(const char *label, const char *text)
{
    if (!text || !*text)
        return;
    print_label(label);
    profile_print_text(text);
    putchar('\n');
}

static void print_about(const struct ta_profile *profile)
{
    const struct ta_about *about = &profile->about;

    print_line("origin", about->origin);
    print_line("pattern", profile->pattern);
    print_line("for", about->executable);
    print_line("application", about->path);
    print_line("arguments",
               about->arguments_check ? "(concealed)" : about->arguments);
    if (about->coupled)
        print_line("coupled", "the ranks ran different commands");
    if (about->failed)
        print_line("failed", "the recorded run did not exit with 0");
    print_line("MPI library", about->mpi_library);
    if (about->partial)
        print_line("partial", "the recorded run did not finish");
    if (about->run_s > 0) {
        print_label("recorded");
        printf("%s, %.0f%% of it in MPI, which bounds any gain\n",
               ta_units_seconds(about->run_s).text, 100 * about->mpi_share);
    }
    if (!profile->pin_count)
        return;
    print_label("pinned");
    for (uint32_t i = 0; i < profile->pin_count && i < MAX_PRINTED_PINS; i++)
        printf("%s%u", i ? "," : "", profile->pins[i]);
    if (profile->pin_count > MAX_PRINTED_PINS)
        printf(" and %u more", profile->pin_count - MAX_PRINTED_PINS);
    putchar('\n');
}

static void print_totals(const char *label, const struct totals *totals)
{
    print_label(label);
    printf("%s between %" PRIu64 " ordered pairs",
           ta_units_bytes((double)totals->bytes).text, totals->entries);
    if (totals->counted)
        printf(", in %" PRIu64 " messages", totals->messages);
}

static void print_kinds(const struct summary *summary)
{
    const struct ta_profile *profile = summary->profile;
    double sizes[TA_SIZE_BINS] = {0};
    const char *label = "message sizes";

    for (unsigned k = 0; k < TA_KINDS; k++) {
        const struct ta_kind_traffic *kind = &profile->kind[k];
        uint64_t own[TA_SIZE_BINS];

        if (!summary->kind[k].entries)
            continue;
        print_totals(ta_kind_name(k), &summary->kind[k]);
        if (kind->weight != 1)
            printf(", weight %g", kind->weight);
        putchar('\n');
        ta_profile_sizes(profile, k, own);
        for (unsigned bin = 0; bin < TA_SIZE_BINS; bin++)
            sizes[bin] += (double)own[bin];
    }
    for (unsigned bin = 0; bin < TA_SIZE_BINS; bin++) {
        if (sizes[bin] == 0)
            continue;
        print_label(label);
        printf("from %9" PRIu64 " B: %.0f\n", bin_start(bin), sizes[bin]);
        label = "";
    }
}

static void print_grid(const struct summary *summary)
{
    const struct ta_shape *shape = &summary->shape;

    if (!shape->is_grid || summary->profile->pattern)
        return;
    print_label("grid");
    for (unsigned a = 0; a < shape->pattern.axes; a++)
        printf("%s%u", a ? "x" : "", shape->pattern.extent[a]);
    printf(", with %.0f%% of the bytes between neighbours\n",
           100 * shape->explained);
    print_line("as a pattern",
               shape->in_order ? summary->pattern.data
                               : "none: the ranks are not numbered by axes");
    print_line("for any size", summary->scaled.data);
    if (shape->scales && shape->pattern.axes > 1)
        print_line("", "if the program picks its grid that way; if in doubt, "
                       "write the grid out");
}

static int print_text(const struct summary *summary)
{
    const struct ta_profile *profile = summary->profile;

    print_line("profile", summary->name);
    print_about(profile);
    if (!profile->ranks) {
        print_line(
            "ranks",
            "any; add --ranks N, or a grid after the name, to see the traffic");
        return CLI_OK;
    }
    print_label("ranks");
    printf("%u, each sending to at most %" PRIu64 " others\n", profile->ranks,
           summary->all.most_partners);
    print_totals("traffic", &summary->all);
    putchar('\n');
    print_kinds(summary);
    profile_print_phases(profile);
    print_grid(summary);
    return CLI_OK;
}

int profile_show(int argc, char **argv)
{
    bool as_json = false;
    unsigned ranks = 0;
    const struct ta_option options[] = {
        PROFILE_RANKS_OPTION(&ranks), CLI_JSON_OPTION(&as_json), {0}};
    const struct ta_usage usage = {
        .program = "topoaware profile show",
        .operands = "PROFILE",
        .summary = "Describe a registered profile, a file or a pattern.",
        .options = options,
        .min_operands = 1,
        .max_operands = 1};
    struct ta_warnings warnings = {0};
    struct ta_error err;
    int status;

    cli_parse(&usage, argc, argv);
    struct ta_profile *profile =
        ta_profile_load(argv[0], ranks, &warnings, &err);
    struct summary summary = {.name = argv[0], .profile = profile};

    cli_warnings(&warnings);
    if (!profile || summarise(&summary, &err))
        status = cli_fail(&err);
    else
        status = as_json ? print_json(&summary) : print_text(&summary);
    ta_buffer_clear(&summary.pattern);
    ta_buffer_clear(&summary.scaled);
    ta_profile_destroy(profile);
    return status;
}
