/* topoaware profile add */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "lib/application/application.h"
#include "lib/base/alloc.h"
#include "lib/base/buffer.h"
#include "lib/base/span.h"
#include "lib/profile/combine.h"
#include "lib/profile/formats/monitoring.h"
#include "lib/profile/load.h"
#include "lib/profile/pinning.h"
#include "lib/profile/spec.h"
#include "lib/profile/spmv.h"
#include "tools/topoaware/profile_commands.h"

struct request {
    const char *name;
    char **sources;
    size_t count;
    const char *executable;
    const char *weights;
    const char *partition;
    const char *pins;
    const char *columns;
    struct ta_option_list kind_weights;
    unsigned ranks;
    bool gpus;
    bool side_by_side;
    struct profile_place place;
    struct ta_part *parts;        /* one for each source */
    double kind_weight[TA_KINDS]; /* below 0 unless given */
    struct ta_warnings warnings;
};

static bool read_weight(struct ta_span text, double *weight)
{
    return ta_span_double(text, weight) && *weight >= 0 &&
           *weight <= TA_MAX_WEIGHT;
}

static int read_weights(struct request *request)
{
    struct ta_span rest = ta_span_of(request->weights ? request->weights : "");
    struct ta_span word;
    bool good = true;

    for (size_t i = 0; i < request->count; i++) {
        request->parts[i] = (struct ta_part){request->sources[i], NULL, 1};
        if (request->weights)
            good &= ta_span_word(&rest, ",", &word) &&
                    read_weight(word, &request->parts[i].weight);
    }
    if (!good || ta_span_word(&rest, ",", &word))
        return cli_usage("--weights needs %zu numbers from 0 to %g, one for "
                         "each source",
                         request->count, TA_MAX_WEIGHT);
    for (unsigned k = 0; k < TA_KINDS; k++)
        request->kind_weight[k] = -1;
    for (size_t i = 0; i < request->kind_weights.count; i++) {
        const char *text = request->kind_weights.values[i];
        size_t size = strcspn(text, "=");
        enum ta_kind kind = profile_kind(text, size);

        if (kind == TA_KINDS)
            return CLI_USAGE;
        if (!text[size] || !read_weight(ta_span_of(text + size + 1),
                                        &request->kind_weight[kind]))
            return cli_usage("--kind-weight needs KIND=WEIGHT, with a weight "
                             "from 0 to %g",
                             TA_MAX_WEIGHT);
    }
    return CLI_OK;
}

/* Append to the origin; what does not fit is dropped. */
static void add_origin(struct ta_profile *profile, const char *before,
                       const char *text)
{
    char *origin = profile->about.origin;
    size_t used = strlen(origin);

    snprintf(origin + used, sizeof(profile->about.origin) - used, "%s%s",
             before, text);
}

static struct ta_profile *load_rank_files(struct request *request,
                                          struct ta_error *err)
{
    struct ta_buffer text = {0};
    struct ta_profile *profile = NULL;
    char name[256];

    snprintf(name, sizeof(name), "%.200s and %zu more", request->sources[0],
             request->count - 1);
    if (!ta_monitoring_join(request->sources, request->count, &text, err))
        profile = ta_profile_parse_buffer(&text, name, request->ranks,
                                          &request->warnings, err);
    if (profile)
        add_origin(profile, ", from ", name);
    ta_buffer_clear(&text);
    return profile;
}

/* In a sum, a pattern with open extents takes the others' rank count. */
static int load_parts(struct request *request, struct ta_error *err)
{
    uint32_t ranks = request->ranks;

    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < request->count; i++) {
            struct ta_part *part = &request->parts[i];

            if (pass && (part->profile->ranks || request->side_by_side))
                continue;
            ta_profile_destroy(part->profile);
            part->profile =
                ta_profile_import(part->name, pass ? ranks : 0,
                                  request->columns, &request->warnings, err);
            if (!part->profile)
                return -1;
            ranks = ranks ? ranks : part->profile->ranks;
        }
    }
    return 0;
}

static struct ta_profile *load_combined(struct request *request,
                                        struct ta_error *err)
{
    bool beside = request->side_by_side;
    struct ta_profile *profile = NULL;

    if (!load_parts(request, err))
        profile = ta_profile_combine(
            request->parts, request->count,
            beside ? TA_COMBINE_SIDE_BY_SIDE : TA_COMBINE_SUM, err);
    for (size_t i = 0; i < request->count; i++) {
        if (profile)
            add_origin(profile,
                       i        ? ", "
                       : beside ? "side by side: "
                                : "sum of ",
                       request->sources[i]);
        ta_profile_destroy(request->parts[i].profile);
    }
    if (profile && request->weights)
        add_origin(profile, ", with weights ", request->weights);
    return profile;
}

static struct ta_profile *load_sources(struct request *request,
                                       struct ta_error *err)
{
    const char *first = request->sources[0];
    bool combined = request->weights || request->side_by_side;
    struct ta_profile *profile;

    if (request->partition) {
        profile = ta_spmv_load(first, request->partition, request->ranks, err);
        if (profile) {
            add_origin(profile, "matrix-vector product of ", first);
            add_origin(profile, ", with the partition ", request->partition);
        }
        return profile;
    }
    if (request->count > 1 && !combined && !request->columns &&
        ta_monitoring_is_rank_file(first))
        return load_rank_files(request, err);
    if (request->count > 1 || combined)
        return load_combined(request, err);
    profile = ta_profile_import(first, request->ranks, request->columns,
                                &request->warnings, err);
    if (profile && !profile->about.created_s && !profile->pattern)
        add_origin(profile, ", from ", first);
    return profile;
}

/* What steps have learnt is in the home, beside the folder "profiles". */
static bool is_learnt(const char *source)
{
    char home[PATH_MAX];
    char folder[PATH_MAX];
    char file[PATH_MAX];

    if (!strchr(source, '/') || ta_store_home(home, NULL) ||
        !realpath(home, folder) || !realpath(source, file))
        return false;
    size_t size = strlen(folder);

    return !strncmp(file, folder, size) && file[size] == '/' &&
           strncmp(file + size, "/profiles/", strlen("/profiles/")) != 0;
}

/* A user's copy must not compete with its original for the same program. */
static void assign(struct request *request, struct ta_about *about)
{
    const char *executable = request->executable;
    const char *source = request->sources[0];
    size_t size = strcspn(source, "@");
    bool in_place = strlen(request->name) == size &&
                    strncmp(request->name, source, size) == 0;
    bool shared = request->place.scope != TA_SCOPE_USER;

    if (!executable && (shared || in_place || is_learnt(source))) {
        if (shared && (!*about->executable || about->coupled))
            ta_warn(&request->warnings,
                    "jobs will use %s only if they name it; --for gives it a "
                    "program",
                    request->name);
        return;
    }
    if (!executable && *about->executable)
        ta_warn(&request->warnings,
                "jobs will use the copy %s only if they name it; --for gives "
                "it a program",
                request->name);
    if (!executable || strcmp(about->executable, basename(executable)) != 0) {
        about->arguments[0] = '\0';
        about->has_arguments = false;
    }
    ta_about_assign(about, executable);
}

static int annotate(struct request *request, struct ta_profile *profile,
                    struct ta_error *err)
{
    struct ta_about *about = &profile->about;

    if (ta_spec_check_ranks(request->name, profile->ranks, false,
                            request->ranks, err))
        return -1;
    if (request->gpus && !profile->ranks)
        return TA_FAIL(err, TA_EINPUT, "--gpus needs a count: give --ranks");
    if (request->gpus && !profile->gpus)
        profile->gpus = profile->ranks;
    assign(request, about);
    about->created_s = time(NULL);
    for (unsigned k = 0; k < TA_KINDS; k++)
        if (request->kind_weight[k] >= 0)
            profile->kind[k].weight = request->kind_weight[k];
    return request->pins ? ta_profile_pin(profile, request->pins, err) : 0;
}

/* Weights that overflow are better found now than when a job starts. */
static int check_traffic(struct request *request,
                         const struct ta_profile *profile, struct ta_error *err)
{
    if (!profile->ranks)
        return 0;
    struct ta_traffic *total = ta_profile_total(profile, err);

    if (!total)
        return -1;
    if (ta_traffic_pairs(total) == 0)
        ta_warn(&request->warnings,
                "%s has no traffic between ranks, so it will not change any "
                "placement",
                request->name);
    ta_traffic_destroy(total);
    return 0;
}

static int add(struct request *request)
{
    struct ta_replaced replaced;
    struct ta_error err;
    struct ta_profile *profile = load_sources(request, &err);
    bool failed = !profile || annotate(request, profile, &err) ||
                  check_traffic(request, profile, &err) ||
                  ta_store_add(request->place.scope, request->name, profile,
                               true, &replaced, &err);

    cli_warnings(&request->warnings);
    if (!failed) {
        printf("%s %s: ", replaced.count ? "replaced" : "added", request->name);
        if (profile->ranks)
            printf("%u ranks", profile->ranks);
        else
            printf("any number of ranks");
        printf("%s", *profile->about.executable ? ", for " : "");
        profile_print_text(profile->about.executable);
        putchar('\n');
        profile_note_added(&request->place, request->name, &replaced);
    }
    ta_profile_destroy(profile);
    return failed ? cli_fail(&err) : CLI_OK;
}

static int check_and_add(struct request *request)
{
    struct ta_error err;

    if (ta_store_check_name(request->name, &err))
        return cli_usage("%s", err.message);
    if (request->partition &&
        (request->count > 1 || request->weights || request->side_by_side))
        return cli_usage("--partition takes one sparse matrix, and no weights");
    if (request->partition && request->columns)
        return cli_usage("--columns is for edge lists, not for --partition");
    request->parts = ta_alloc(request->count, sizeof(*request->parts), &err);
    if (!request->parts)
        return cli_fail(&err);
    int status = read_weights(request);

    if (status == CLI_OK)
        status = profile_enter(&request->place);
    if (status == CLI_OK)
        status = add(request);
    free(request->parts);
    return status;
}

int profile_add(int argc, char **argv)
{
    struct request request = {0};
    const struct ta_option options[] = {
        {"for", "EXECUTABLE", "use it whenever srun starts this program",
         .text = &request.executable},
        {"columns", "NAME,NAME...",
         "an edge list's columns: from, to, bytes, messages or -",
         .text = &request.columns},
        {"weights", "W,W...", "multiply each source by its weight",
         .text = &request.weights},
        {"side-by-side", NULL, "number the sources' ranks one after another",
         .flag = &request.side_by_side},
        {"partition", "FILE|block",
         "SOURCE is a sparse matrix, and FILE has each row's rank",
         .text = &request.partition},
        {"kind-weight", "KIND=W", "weigh one kind of traffic; may be repeated",
         .list = &request.kind_weights},
        {"pin", "RANKS", "keep ranks such as 0,8-15 on their nodes",
         .text = &request.pins},
        {"gpus", NULL, "its ranks are the GPUs of a training job",
         .flag = &request.gpus},
        PROFILE_RANKS_OPTION(&request.ranks),
        {"site", NULL, "install it for all users", .flag = &request.place.site},
        PROFILE_PROJECT_OPTION(&request.place,
                               "share it with the group of this folder"),
        {0}};
    const struct ta_usage usage = {
        .program = "topoaware profile add",
        .operands = "NAME SOURCE...",
        .summary = "Register a profile, in place of any like it of that name.",
        .options = options,
        .min_operands = 2,
        .max_operands = TA_ANY_OPERANDS,
        .notes = "A SOURCE is a file, a registered name, or a pattern such as "
                 "stencil:8x8x8.\nSeveral are added up, and Open MPI's .prof "
                 "files are taken as one run.\n"};

    request.count = (size_t)cli_parse(&usage, argc, argv) - 1;
    request.name = argv[0];
    request.sources = argv + 1;
    return check_and_add(&request);
}
