#include "lib/machine/formats/loader.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "lib/base/alloc.h"
#include "lib/machine/networks/switched.h"

/* It ends the note on a figure that is the user's, and so no guess. */
#define AS_GIVEN ", as given"
#define BETWEEN_GROUPS "the links between two groups together carry"

static const char *const number_keys[] = {"node_bandwidth", "link_bandwidth",
                                          "global_bandwidth", "taper"};

static double *number_at(struct ta_assume *assume, size_t key)
{
    double *const numbers[TA_COUNT(number_keys)] = {
        &assume->node_bandwidth, &assume->link_bandwidth,
        &assume->global_bandwidth, &assume->taper};

    return numbers[key];
}

static int parse_number(struct ta_span item, double least, double most,
                        double *number, struct ta_error *err)
{
    struct ta_span value = item;
    struct ta_span key;

    ta_span_word(&value, "=", &key);
    if (value.size &&
        ta_span_double((struct ta_span){value.at + 1, value.size - 1},
                       number) &&
        *number >= least && *number <= most)
        return 0;
    return TA_FAIL(
        err, TA_EINPUT,
        "cannot assume '%.*s': expected a number from %g to %g after the =",
        TA_SPAN_ARGS(item), least, most);
}

static int parse_item(struct ta_span item, struct ta_assume *assume,
                      struct ta_error *err)
{
    struct ta_span value = item;
    struct ta_span word;
    double *number = NULL;

    ta_span_word(&value, "=", &word);
    for (enum ta_latency_kind k = 0; k < TA_LATENCY_KINDS; k++) {
        if (!ta_span_is(word, ta_latency_info(k)->key))
            continue;
        assume->latencies.known[k] = true;
        return parse_number(item, ta_latency_info(k)->least_us,
                            TA_MOST_MICROSECONDS, &assume->latencies.us[k],
                            err);
    }
    for (size_t key = 0; key < TA_COUNT(number_keys); key++)
        if (ta_span_is(word, number_keys[key]))
            number = number_at(assume, key);
    if (ta_span_is(word, "within_node_bandwidth"))
        number = &assume->within_node_bandwidth;
    if (number)
        return parse_number(item, TA_LEAST_BANDWIDTH, TA_MOST_BANDWIDTH, number,
                            err);
    if (ta_span_is(item, "cray=xc")) {
        assume->cray = TA_CRAY_XC;
    } else if (ta_span_is(item, "cray=xe") || ta_span_is(item, "cray=xk")) {
        assume->cray = TA_CRAY_XE;
    } else if (ta_span_is(item, "group=chassis") ||
               ta_span_is(item, "group=cabinet")) {
        assume->group_is_chassis = ta_span_is(item, "group=chassis");
    } else {
        return TA_FAIL(err, TA_EINPUT,
                       "cannot assume '%.*s'; expected node_bandwidth=N, "
                       "link_bandwidth=N, global_bandwidth=N, taper=N, "
                       "within_node_bandwidth=N, within_node_latency=N, "
                       "between_nodes_latency=N, hop_latency=N, "
                       "cray=xc|xe|xk or group=cabinet|chassis",
                       TA_SPAN_ARGS(item));
    }
    return 0;
}

int ta_assume_parse(const char *text, struct ta_assume *assume,
                    struct ta_error *err)
{
    struct ta_span rest = ta_span_of(text ? text : "");
    struct ta_span item;

    while (ta_span_word(&rest, ",", &item))
        if (parse_item(item, assume, err))
            return -1;
    return 0;
}

static bool guesses_bandwidth(const char *note)
{
    static const char *const marks[] = {"(node_bandwidth=",
                                        "(link_bandwidth=",
                                        "(global_bandwidth=",
                                        "(taper=",
                                        "are as fast as other local ones",
                                        "a pair that was not measured"};

    for (size_t i = 0; i < TA_COUNT(marks); i++)
        if (strstr(note, marks[i]))
            return !strstr(note, AS_GIVEN);
    return false;
}

static const char *whose(double given)
{
    return given > 0 ? AS_GIVEN : "";
}

void ta_loader_note(struct ta_loader *loader, const char *format, ...)
{
    struct ta_warnings *notes = &loader->machine->assumptions;
    char line[sizeof(notes->lines[0])];
    va_list args;

    va_start(args, format);
    vsnprintf(line, sizeof(line), format, args);
    va_end(args);
    for (size_t i = 0; i < notes->count; i++)
        if (!strcmp(notes->lines[i], line))
            return;
    if (guesses_bandwidth(line)) {
        loader->guessed_bandwidth = true;
        /* A full list makes room, or its copy would not know of the guess. */
        notes->count -= notes->count == TA_MAX_WARNINGS;
    }
    ta_warn(notes, "%s", line);
}

static double assume_bandwidth(struct ta_loader *loader, double given,
                               double usual, const char *what, const char *key)
{
    double bandwidth = given > 0 ? given : usual;

    ta_loader_note(loader, "%s %g GB/s each way (%s=%g)%s", what, bandwidth,
                   key, bandwidth, whose(given));
    return bandwidth;
}

double ta_loader_node_bandwidth(struct ta_loader *loader, double usual)
{
    return assume_bandwidth(loader, loader->assume.node_bandwidth, usual,
                            "a node's link carries", "node_bandwidth");
}

double ta_loader_link_bandwidth(struct ta_loader *loader, double usual)
{
    return assume_bandwidth(loader, loader->assume.link_bandwidth, usual,
                            "a link between switches carries",
                            "link_bandwidth");
}

double ta_loader_global_bandwidth(struct ta_loader *loader, double usual)
{
    return assume_bandwidth(loader, loader->assume.global_bandwidth, usual,
                            BETWEEN_GROUPS, "global_bandwidth");
}

static double taper_of(const struct ta_loader *loader)
{
    return loader->assume.taper > 0 ? loader->assume.taper : TA_USUAL_TAPER;
}

/* The part of so many nodes' bandwidth that the taper leaves. */
static double tapered(const struct ta_loader *loader, double nodes,
                      double node_bandwidth)
{
    return fmin(node_bandwidth * fmax(1, nodes / taper_of(loader)),
                TA_MOST_BANDWIDTH);
}

double ta_loader_uplink_bandwidth(const struct ta_loader *loader, double nodes,
                                  double node_bandwidth)
{
    return loader->assume.link_bandwidth > 0
               ? loader->assume.link_bandwidth
               : tapered(loader, nodes, node_bandwidth);
}

void ta_loader_note_uplinks(struct ta_loader *loader)
{
    if (loader->assume.link_bandwidth > 0)
        ta_loader_link_bandwidth(loader, 0);
    else
        ta_loader_note(loader,
                       "a switch's uplinks carry 1/%g of the bandwidth of the "
                       "nodes below it, and at least one node's (taper=%g)%s",
                       taper_of(loader), taper_of(loader),
                       whose(loader->assume.taper));
}

double ta_loader_between_groups(struct ta_loader *loader, double nodes,
                                double node_bandwidth)
{
    if (loader->assume.global_bandwidth > 0)
        return ta_loader_global_bandwidth(loader, 0);
    ta_loader_note(loader,
                   "a group's links to the others carry 1/%g of the "
                   "bandwidth of its nodes (taper=%g)%s",
                   taper_of(loader), taper_of(loader),
                   whose(loader->assume.taper));

    double bandwidth = tapered(loader, nodes, node_bandwidth);

    /* What follows from the user's taper is the user's too. */
    return assume_bandwidth(loader, loader->assume.taper > 0 ? bandwidth : 0,
                            bandwidth, BETWEEN_GROUPS, "global_bandwidth");
}

static void warn_of_idle(struct ta_loader *loader, const char *setting)
{
    ta_warn(loader->warnings,
            "%s: assuming %s changes nothing: the file says otherwise, or its "
            "network has no use for it",
            loader->name, setting);
}

/* Every assumption that is used leaves a note that holds "(KEY=VALUE)". */
static void warn_unless_noted(struct ta_loader *loader, const char *setting)
{
    const struct ta_warnings *notes = &loader->machine->assumptions;
    char mark[64];

    snprintf(mark, sizeof(mark), "(%s)", setting);
    for (size_t i = 0; i < notes->count; i++)
        if (strstr(notes->lines[i], mark))
            return;
    warn_of_idle(loader, setting);
}

static void warn_if_differs(struct ta_loader *loader, const char *key,
                            double assumed, double taken)
{
    char setting[64];

    snprintf(setting, sizeof(setting), "%s=%g", key, assumed);
    if (fabs(assumed - taken) > 1e-9 * taken)
        warn_of_idle(loader, setting);
}

static void assume_message_costs(struct ta_loader *loader)
{
    const struct ta_assume *assume = &loader->assume;
    struct ta_machine *machine = loader->machine;
    struct ta_network *network = machine->network;

    for (enum ta_latency_kind k = 0; k < TA_LATENCY_KINDS; k++) {
        double us = assume->latencies.us[k];

        if (!assume->latencies.known[k])
            continue;
        if (!network->latencies.known[k])
            ta_latencies_offer(&machine->latencies, k, us);
        ta_latencies_offer(&network->latencies, k, us);
        warn_if_differs(loader, ta_latency_info(k)->key, us,
                        network->latencies.us[k]);
    }
    if (assume->within_node_bandwidth == 0)
        return;
    if (network->within_node_bandwidth == 0) {
        machine->within_node_bandwidth = assume->within_node_bandwidth;
        network->within_node_bandwidth =
            assume->within_node_bandwidth * TA_GIGA;
    }
    warn_if_differs(loader, "within_node_bandwidth",
                    assume->within_node_bandwidth,
                    network->within_node_bandwidth / TA_GIGA);
}

void ta_loader_finish(struct ta_loader *loader)
{
    const struct ta_warnings *notes = &loader->machine->assumptions;
    struct ta_assume *assume = &loader->assume;
    char setting[48];

    loader->machine->network->guessed_bandwidth = loader->guessed_bandwidth;
    for (size_t i = 0; i < notes->count; i++)
        loader->machine->network->of_blocks |=
            !strcmp(notes->lines[i], TA_BLOCKS_NOTE);
    assume_message_costs(loader);
    for (size_t i = 0; i < TA_COUNT(number_keys); i++) {
        double value = *number_at(assume, i);

        snprintf(setting, sizeof(setting), "%s=%g", number_keys[i], value);
        if (value > 0)
            warn_unless_noted(loader, setting);
    }
    if (assume->cray != TA_CRAY_ANY)
        warn_unless_noted(loader,
                          assume->cray == TA_CRAY_XC ? "cray=xc" : "cray=xe");
    if (assume->group_is_chassis)
        warn_unless_noted(loader, "group=chassis");
}

bool ta_loader_hex(struct ta_span word, uint64_t *value)
{
    size_t first = ta_span_starts(word, "0x") ? 2 : 0;

    *value = 0;
    for (size_t i = first; i < word.size; i++) {
        int digit = word.at[i] - '0';
        int letter = (word.at[i] | 0x20) - 'a';

        if (letter >= 0 && letter < 6)
            digit = 10 + letter;
        else if (digit < 0 || digit > 9)
            return false;
        *value = *value << 4 | (unsigned)digit;
    }
    return word.size > first && word.size - first <= 16;
}

void ta_loader_skip_line(struct ta_loader *loader, const char *file,
                         size_t number, struct ta_span line)
{
    ta_warn(loader->warnings, "%s:%zu: passed over '%.*s'", file, number,
            TA_SPAN_ARGS(line));
}

void ta_loader_no_nodes(struct ta_loader *loader)
{
    if (loader->may_be_empty)
        ta_error_set(loader->err, TA_EUNSUPPORTED,
                     "%s: the topology has no nodes yet", loader->name);
    else
        ta_error_set(loader->err, TA_EINPUT, "%s: it has no nodes",
                     loader->name);
}

static int take_names(struct ta_loader *loader, const struct ta_names *names)
{
    struct ta_hostlist *nodes = loader->machine->nodes;

    for (uint32_t n = 0; n < ta_names_count(names); n++)
        if (ta_hostlist_add_name(nodes, ta_span_of(ta_names_get(names, n)),
                                 loader->err))
            return -1;
    if (ta_names_count(names) > 0)
        return ta_hostlist_index(nodes, loader->err);
    ta_loader_no_nodes(loader);
    return -1;
}

int ta_loader_finish_fabric(struct ta_loader *loader, struct ta_fabric *fabric,
                            int status)
{
    if (status || take_names(loader, fabric->nodes)) {
        ta_fabric_destroy(fabric);
        return -1;
    }
    ta_fabric_merge(fabric);
    loader->machine->network = ta_switched_create(fabric, loader->err);
    if (loader->machine->network)
        return 0;
    ta_error_prefix(loader->err, "%s", loader->name);
    return -1;
}
