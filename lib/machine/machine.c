#include "lib/machine/machine.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/file.h"
#include "lib/machine/formats/native.h"
#include "lib/machine/formats/sources.h"
#include "lib/machine/networks/dragonfly.h"
#include "lib/text/text.h"

static int take_options(struct ta_loader *loader,
                        const struct ta_machine_options *options)
{
    struct ta_span rest = ta_span_of(TA_ROUTINGS);
    struct ta_span word;

    loader->routing = -1;
    if (!options)
        return 0;
    if (options->topology && *options->topology)
        loader->topology = options->topology;
    if (options->routing && *options->routing) {
        for (int i = 0; ta_span_word(&rest, NULL, &word); i++)
            if (ta_span_is(word, options->routing))
                loader->routing = i;
        if (loader->routing < 0)
            return TA_FAIL(loader->err, TA_EINPUT,
                           "unknown routing '%.60s'; expected direct, indirect "
                           "or adaptive",
                           options->routing);
    }
    return ta_assume_parse(options->assume, &loader->assume, loader->err);
}

static int read_machine(struct ta_loader *loader)
{
    struct ta_machine *machine = loader->machine;

    machine->nodes = ta_hostlist_create(loader->err);
    if (!machine->nodes || ta_sources_read(loader))
        return -1;
    if (loader->routing > TA_ROUTING_DIRECT &&
        strcmp(machine->network->kind, "dragonfly") != 0)
        ta_warn(
            loader->warnings,
            "%s: only a dragonfly has a choice of routing, and this is a %s",
            loader->name, machine->network->kind);
    if (loader->topology && strcmp(machine->source, "topology.yaml") != 0)
        ta_warn(
            loader->warnings,
            "%s: it holds one topology, with no name; taking that for %.60s",
            loader->name, loader->topology);
    ta_loader_finish(loader);
    ta_native_describe(machine);
    return ta_buffer_check(&machine->summary, loader->err);
}

/* Decodes bytes in place. */
static struct ta_machine *parse_buffer(struct ta_loader loader,
                                       struct ta_buffer *bytes,
                                       const struct ta_machine_options *options)
{
    if (take_options(&loader, options) ||
        ta_text_decode(bytes, loader.name, TA_MAX_MACHINE_BYTES, loader.err))
        return NULL;
    loader.text = (struct ta_span){bytes->data, bytes->size};
    loader.machine = ta_alloc(1, sizeof(*loader.machine), loader.err);
    if (loader.machine && !read_machine(&loader))
        return loader.machine;
    if (loader.err && loader.err->code == TA_ENOMEM &&
        !ta_span_starts(ta_span_of(loader.err->message), loader.name))
        ta_error_prefix(loader.err, "%s", loader.name);
    ta_machine_destroy(loader.machine);
    return NULL;
}

struct ta_machine *ta_machine_parse(const void *bytes, size_t size,
                                    const char *name,
                                    const struct ta_machine_options *options,
                                    struct ta_warnings *warnings,
                                    struct ta_error *err)
{
    struct ta_loader loader = {.name = name, .warnings = warnings, .err = err};
    struct ta_buffer copy = {0};

    if (size > TA_MAX_MACHINE_BYTES) {
        ta_error_set(err, TA_ELIMIT, "%s: over the limit of %llu bytes", name,
                     TA_MAX_MACHINE_BYTES);
        return NULL;
    }
    ta_buffer_add(&copy, bytes, size);
    struct ta_machine *machine = parse_buffer(loader, &copy, options);

    ta_buffer_clear(&copy);
    return machine;
}

struct ta_machine *ta_machine_load(const char *path,
                                   const struct ta_machine_options *options,
                                   struct ta_warnings *warnings,
                                   struct ta_error *err)
{
    struct ta_loader loader = {
        .name = path, .may_open_files = true, .warnings = warnings, .err = err};
    struct ta_buffer bytes = {0};
    struct ta_machine *machine = NULL;

    if (!ta_file_read(path, TA_MAX_MACHINE_BYTES, &bytes, err))
        machine = parse_buffer(loader, &bytes, options);
    ta_buffer_clear(&bytes);
    return machine;
}

void ta_machine_destroy(struct ta_machine *machine)
{
    if (!machine)
        return;
    if (machine->network)
        machine->network->ops->destroy(machine->network);
    ta_hostlist_destroy(machine->nodes);
    ta_buffer_clear(&machine->summary);
    ta_buffer_clear(&machine->measurements);
    free(machine->time_model);
    free(machine);
}

const struct ta_network *ta_machine_network(const struct ta_machine *machine)
{
    return machine->network;
}

uint32_t ta_machine_find(const struct ta_machine *machine, const char *name)
{
    return ta_hostlist_find(machine->nodes, ta_span_of(name));
}

const struct ta_hostlist *ta_machine_nodes(const struct ta_machine *machine)
{
    return machine->nodes;
}

const char *ta_machine_source(const struct ta_machine *machine)
{
    return machine->source;
}

const char *ta_machine_summary(const struct ta_machine *machine)
{
    return machine->summary.data;
}

const struct ta_warnings *
ta_machine_assumptions(const struct ta_machine *machine)
{
    return &machine->assumptions;
}

const struct ta_time_model *
ta_machine_time_model(const struct ta_machine *machine)
{
    return machine ? machine->time_model : NULL;
}
