/* The output of ibnetdiscover: its records, or with -p a line for each port.
 * Devices are known by GUID, and a cable is listed from both of its ends. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/machine/formats/sources.h"

#define MOST_LANES 12

struct device {
    char type;           /* S for a switch, H for an adapter, R for a router */
    struct ta_span host; /* of an adapter; empty if it tells none */
    bool has_record;
    uint32_t number; /* of a switch in the fabric, or of an adapter's host */
};

struct port {
    uint32_t device;
    uint32_t number;
};

struct wire {
    struct port ends[2]; /* in ascending order */
    double bandwidth;    /* 0 if unknown */
};

struct survey {
    struct ta_loader *loader;
    struct ta_names *ids; /* "S-" or "H-" and 16 digits */
    struct device *devices;
    size_t device_capacity;
    struct wire *wires;
    size_t wire_count;
    size_t wire_capacity;
    uint32_t current; /* the device whose record is open */
};

static struct ta_span between(const char *from, const char *to)
{
    return (struct ta_span){from, (size_t)(to - from)};
}

/* Move past the next `open`, and take what lies from there to `close`. */
static bool take_enclosed(struct ta_span *rest, char open, char close,
                          struct ta_span *inside)
{
    const char *end = rest->at + rest->size;
    const char *first = memchr(rest->at, open, rest->size);
    const char *last =
        first ? memchr(first + 1, close, (size_t)(end - first) - 1) : NULL;

    if (!last)
        return false;
    *inside = between(first + 1, last);
    *rest = between(last + 1, end);
    return true;
}

static bool is_record_line(struct ta_span line)
{
    struct ta_span word;
    uint64_t ports;

    return ta_span_word(&line, NULL, &word) &&
           (ta_span_is(word, "Switch") || ta_span_is(word, "Ca") ||
            ta_span_is(word, "Hca") || ta_span_is(word, "Rt")) &&
           ta_span_word(&line, NULL, &word) && ta_span_u64(word, &ports) &&
           ta_span_starts(ta_span_trim(line), "\"");
}

/* The type of device that starts a line of -p, or 0. */
static char port_line_type(struct ta_span line)
{
    struct ta_span word;
    struct ta_span lid;
    uint64_t number;

    if (!ta_span_word(&line, NULL, &word) || !ta_span_word(&line, NULL, &lid) ||
        !ta_span_u64(lid, &number))
        return 0;
    return ta_span_is(word, "SW")   ? 'S'
           : ta_span_is(word, "CA") ? 'H'
           : ta_span_is(word, "RT") ? 'R'
                                    : 0;
}

bool ta_ibnetdiscover_claims(struct ta_span line)
{
    return is_record_line(line) || port_line_type(line);
}

/* By convention a description's first word is the host, unless nobody set it.
 */
static struct ta_span host_of(struct ta_span description)
{
    static const char *const unset[] = {"Mellanox", "NVIDIA",   "QLogic",
                                        "Intel",    "Voltaire", "localhost",
                                        "ubuntu"};
    struct ta_span none = {0};
    struct ta_span host;

    if (!ta_span_word(&description, ".", &host) || !ta_hostlist_is_name(host) ||
        ta_span_starts(host, "HCA-") || ta_span_starts(host, "mlx5_"))
        return none;
    /* Part numbers, such as MT4129; a host may be called mt1. */
    if (host.size > 5 && !memcmp(host.at, "MT", 2) && host.at[2] >= '0' &&
        host.at[2] <= '9')
        return none;
    for (size_t i = 0; i < TA_COUNT(unset); i++)
        if (ta_span_is(host, unset[i]))
            return none;
    return host;
}

static int find_device(struct survey *survey, char type, struct ta_span guid,
                       struct ta_span description, uint32_t *number)
{
    struct ta_error *err = survey->loader->err;
    uint32_t known = ta_names_count(survey->ids);
    uint64_t value;
    char id[24];

    if (!ta_loader_hex(guid, &value))
        return TA_FAIL(err, TA_EINPUT, "'%.*s' is not a GUID",
                       TA_SPAN_ARGS(guid));
    snprintf(id, sizeof(id), "%c-%016" PRIx64, type, value);
    if (ta_grow(&survey->devices, &survey->device_capacity, (size_t)known + 1,
                sizeof(*survey->devices), err) ||
        ta_names_add(survey->ids, id, strlen(id), number, err))
        return -1;
    struct device *device = &survey->devices[*number];

    if (*number == known)
        *device = (struct device){.type = type};
    if (type == 'H' && device->host.size == 0)
        device->host = host_of(description);
    return 0;
}

/* Take `"S-GUID"` off rest, with the description in the line's comment. */
static int take_device(struct survey *survey, struct ta_span *rest,
                       uint32_t *number)
{
    struct ta_span description = {0};
    struct ta_span id;

    if (!take_enclosed(rest, '"', '"', &id) ||
        !(ta_span_starts(id, "S-") || ta_span_starts(id, "H-") ||
          ta_span_starts(id, "R-")))
        return TA_FAIL(survey->loader->err, TA_EINPUT,
                       "expected a device, such as \"S-0002c90200400000\"");
    struct ta_span comment = *rest;

    if (!take_enclosed(&comment, '"', '"', &description) &&
        memchr(rest->at, '"', rest->size))
        return TA_FAIL(survey->loader->err, TA_EINPUT,
                       "the description has no closing quote");
    return find_device(survey, (char)(*id.at & ~0x20),
                       (struct ta_span){id.at + 2, id.size - 2}, description,
                       number);
}

/* GB/s of data from the first "4xEDR" or "4x EDR" in the text, or 0. */
static double bandwidth_of(struct ta_span rest)
{
    static const struct {
        const char *name;
        double lane;
    } speeds[] = {{"SDR", 0.25},   {"DDR", 0.5},   {"QDR", 1},
                  {"FDR10", 1.25}, {"FDR", 1.705}, {"EDR", 3.125},
                  {"HDR", 6.25},   {"NDR", 12.5},  {"XDR", 25}};
    struct ta_span word;
    uint64_t lanes;

    while (ta_span_word(&rest, "xX", &word)) {
        if (!ta_span_starts(rest, "x") || !ta_span_u64(word, &lanes) ||
            lanes > MOST_LANES)
            continue;
        struct ta_span speed = between(rest.at + 1, rest.at + rest.size);

        ta_span_word(&speed, NULL, &word);
        for (size_t i = 0; i < TA_COUNT(speeds); i++)
            if (ta_span_is(word, speeds[i].name))
                return (double)lanes * speeds[i].lane;
    }
    return 0;
}

static int compare_ports(const struct port *a, const struct port *b)
{
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static int add_wire(struct survey *survey, struct port a, struct port b,
                    double bandwidth)
{
    bool ascends = compare_ports(&a, &b) < 0;

    if (ta_grow(&survey->wires, &survey->wire_capacity, survey->wire_count + 1,
                sizeof(*survey->wires), survey->loader->err))
        return -1;
    survey->wires[survey->wire_count++] =
        (struct wire){{ascends ? a : b, ascends ? b : a}, bandwidth};
    return 0;
}

static int read_port_number(struct ta_span word, struct port *port,
                            struct ta_error *err)
{
    uint64_t number;

    if (!ta_span_u64(word, &number) || number > UINT16_MAX)
        return TA_FAIL(err, TA_EINPUT, "'%.*s' is not the number of a port",
                       TA_SPAN_ARGS(word));
    port->number = (uint32_t)number;
    return 0;
}

static int take_port_number(struct ta_span *rest, struct port *port,
                            struct ta_error *err)
{
    struct ta_span word;

    if (!ta_span_starts(ta_span_trim(*rest), "[") ||
        !take_enclosed(rest, '[', ']', &word))
        return TA_FAIL(err, TA_EINPUT, "expected a port, such as [1]");
    return read_port_number(word, port, err);
}

/* [PORT] "PEER"[PORT] # ... "DESCRIPTION" lid N 4xEDR */
static int read_record_port(struct survey *survey, struct ta_span rest)
{
    struct ta_error *err = survey->loader->err;
    struct port near = {.device = survey->current};
    struct port far;

    if (survey->current == TA_NO_NAME)
        return TA_FAIL(err, TA_EINPUT,
                       "a port with no Switch or Ca line before it");
    if (take_port_number(&rest, &near, err) ||
        take_device(survey, &rest, &far.device) ||
        take_port_number(&rest, &far, err))
        return -1;
    const char *quote = memrchr(rest.at, '"', rest.size);

    return add_wire(
        survey, near, far,
        bandwidth_of(quote ? between(quote, rest.at + rest.size) : rest));
}

/* Take `TYPE LID PORT GUID` off rest. */
static int take_port(struct survey *survey, struct ta_span *rest,
                     struct ta_span description, struct port *port)
{
    char type = port_line_type(*rest);
    struct ta_span words[4];

    for (size_t i = 0; i < TA_COUNT(words); i++)
        if (!type || !ta_span_word(rest, NULL, &words[i]))
            return TA_FAIL(survey->loader->err, TA_EINPUT,
                           "expected CA or SW, a LID, a port and a GUID");
    if (read_port_number(words[2], port, survey->loader->err) ||
        find_device(survey, type, words[3], description, &port->device))
        return -1;
    survey->devices[port->device].has_record = true;
    return 0;
}

/* rest follows the first quote. A description may hold quotes of its own. */
static bool split_descriptions(struct ta_span rest, bool are_two,
                               struct ta_span descriptions[2])
{
    const char *last = memrchr(rest.at, '\'', rest.size);

    if (!last)
        return false;
    descriptions[0] = between(rest.at, last);
    for (const char *at = rest.at; are_two && at < last; at++) {
        struct ta_span second = between(at + 1, last);
        struct ta_span word;

        if (*at != '\'' || !ta_span_word(&second, NULL, &word) ||
            !ta_span_is(word, "-") ||
            !ta_span_starts(second = ta_span_trim(second), "'"))
            continue;
        descriptions[0] = between(rest.at, at);
        descriptions[1] = between(second.at + 1, last);
        return true;
    }
    return !are_two;
}

/* PORT 4x EDR - PORT ( 'DESCRIPTION' - 'DESCRIPTION' ), or one port alone. */
static int read_port_line(struct survey *survey, struct ta_span line)
{
    const char *quote = memchr(line.at, '\'', line.size);
    struct ta_span ports = quote ? between(line.at, quote) : line;
    const char *dash = memchr(ports.at, '-', ports.size);
    struct ta_span descriptions[2] = {0};
    struct port near;
    struct port far;

    if (!quote || !split_descriptions(between(quote + 1, line.at + line.size),
                                      dash, descriptions))
        return TA_FAIL(survey->loader->err, TA_EINPUT,
                       "the line ends before its descriptions do");
    if (take_port(survey, &ports, descriptions[0], &near))
        return -1;
    if (!dash || dash < ports.at)
        return 0;
    struct ta_span peer = between(dash + 1, ports.at + ports.size);

    if (take_port(survey, &peer, descriptions[1], &far))
        return -1;
    return add_wire(survey, near, far, bandwidth_of(between(ports.at, dash)));
}

static bool is_noise(struct ta_span line)
{
    static const char *const starts[] = {
        "#",        "vendid=", "devid=",  "sysimgguid=", "switchguid=",
        "caguid=",  "rtguid=", "DR path", "Non-Chassis", "Chassis",
        "Hostname", "ibwarn",  "src/"};

    for (size_t i = 0; i < TA_COUNT(starts); i++)
        if (ta_span_starts(line, starts[i]))
            return true;
    return line.size == 0;
}

static int read_line(struct survey *survey, struct ta_span line, size_t number)
{
    if (is_record_line(line)) {
        if (take_device(survey, &line, &survey->current))
            return -1;
        survey->devices[survey->current].has_record = true;
        return 0;
    }
    if (ta_span_starts(line, "["))
        return read_record_port(survey, line);
    if (port_line_type(line))
        return read_port_line(survey, line);
    if (is_noise(line))
        return 0;
    /* It may be a damaged record, whose ports must not go to the last one. */
    if (memchr(line.at, '"', line.size))
        survey->current = TA_NO_NAME;
    ta_loader_skip_line(survey->loader, survey->loader->name, number, line);
    return 0;
}

static int compare_ends(const struct wire *a, const struct wire *b)
{
    int order = compare_ports(&a->ends[0], &b->ends[0]);

    return order ? order : compare_ports(&a->ends[1], &b->ends[1]);
}

/* The slowest known speed of a cable comes first. */
static int compare_wires(const void *left, const void *right)
{
    const struct wire *a = left;
    const struct wire *b = right;
    int order = compare_ends(a, b);

    if (order || a->bandwidth == b->bandwidth)
        return order;
    return b->bandwidth == 0 ||
                   (a->bandwidth > 0 && a->bandwidth < b->bandwidth)
               ? -1
               : 1;
}

static int add_cable(const struct survey *survey, const struct wire *wire,
                     bool by_guid, struct ta_fabric *fabric)
{
    struct ta_loader *loader = survey->loader;
    bool flip = survey->devices[wire->ends[1].device].type != 'S';
    uint32_t lower = wire->ends[flip].device;
    const struct device *from = &survey->devices[lower];
    const struct device *to = &survey->devices[wire->ends[!flip].device];
    struct ta_cable cable = {from->number, to->number, 1, wire->bandwidth};
    bool is_port = from->type == 'H' && (by_guid || from->host.size);

    if (to->type != 'S' || from == to || (from->type != 'S' && !is_port))
        return 0;
    if (cable.bandwidth == 0)
        cable.bandwidth =
            is_port ? ta_loader_node_bandwidth(loader, TA_USUAL_BANDWIDTH)
                    : ta_loader_link_bandwidth(loader, TA_USUAL_BANDWIDTH);
    if (!is_port)
        return ta_fabric_add_trunk(fabric, cable, loader->err);
    return ta_fabric_add_port(
        fabric,
        by_guid ? ta_span_of(ta_names_get(survey->ids, lower)) : from->host,
        cable, loader->err);
}

/* A name on more adapters than a host can have is some installer's default. */
static int forget_common_names(struct survey *survey)
{
    struct ta_error *err = survey->loader->err;
    uint32_t count = ta_names_count(survey->ids);
    struct ta_names *hosts = ta_names_create(err);
    uint32_t *adapters = ta_alloc(count, sizeof(*adapters), err);
    int status = hosts && adapters ? 0 : -1;

    for (uint32_t d = 0; !status && d < count; d++) {
        struct device *device = &survey->devices[d];

        if (device->host.size == 0)
            continue;
        status = ta_names_add(hosts, device->host.at, device->host.size,
                              &device->number, err);
        adapters[device->number] += !status;
    }
    for (uint32_t d = 0; !status && d < count; d++)
        if (adapters[survey->devices[d].number] > TA_MAX_RAILS)
            survey->devices[d].host.size = 0;
    ta_names_destroy(hosts);
    free(adapters);
    return status;
}

static int fill_fabric(struct survey *survey, struct ta_fabric *fabric)
{
    struct ta_loader *loader = survey->loader;
    uint32_t named = 0;
    uint32_t unnamed = 0;
    uint32_t unseen = 0;

    if (!survey->devices)
        return 0;
    if (forget_common_names(survey))
        return -1;
    for (uint32_t d = 0; d < ta_names_count(survey->ids); d++) {
        struct device *device = &survey->devices[d];

        named += device->host.size > 0;
        unnamed += device->type == 'H' && device->host.size == 0;
        unseen += device->type == 'S' && !device->has_record;
        if (device->type == 'S' &&
            ta_fabric_add_switch(fabric,
                                 ta_span_of(ta_names_get(survey->ids, d)),
                                 false, &device->number, loader->err))
            return -1;
    }
    if (unseen)
        ta_warn(loader->warnings,
                "%s: %u switches have cables but no record; is it cut short?",
                loader->name, unseen);
    if (named)
        ta_loader_note(loader, "an adapter's description starts with the name "
                               "of its node");
    if (unnamed)
        ta_loader_note(loader, "adapters that name no host, %u in all, %s",
                       unnamed,
                       named ? "are left out" : "are nodes named by GUID");
    if (survey->wire_count)
        qsort(survey->wires, survey->wire_count, sizeof(*survey->wires),
              compare_wires);
    for (size_t i = 0; i < survey->wire_count; i++)
        if ((i == 0 ||
             compare_ends(&survey->wires[i - 1], &survey->wires[i])) &&
            add_cable(survey, &survey->wires[i], named == 0, fabric))
            return -1;
    return 0;
}

int ta_ibnetdiscover_read(struct ta_loader *loader)
{
    struct survey survey = {.loader = loader,
                            .ids = ta_names_create(loader->err),
                            .current = TA_NO_NAME};
    struct ta_fabric *fabric = ta_fabric_create(loader->err);
    struct ta_lines lines = {.rest = loader->text};
    struct ta_span line;
    int status = survey.ids && fabric ? 0 : -1;

    loader->machine->source = "ibnetdiscover";
    while (!status && ta_lines_next(&lines, &line))
        if (read_line(&survey, line, lines.number))
            status = ta_loader_at_line(loader, lines.number);
    if (!status && fill_fabric(&survey, fabric)) {
        ta_error_prefix(loader->err, "%s", loader->name);
        status = -1;
    }
    ta_names_destroy(survey.ids);
    free(survey.devices);
    free(survey.wires);
    return ta_loader_finish_fabric(loader, fabric, status);
}
