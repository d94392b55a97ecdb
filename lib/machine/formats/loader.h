/* loader.h - what the readers of machine files share; private. */
#ifndef TA_MACHINE_FORMATS_LOADER_H
#define TA_MACHINE_FORMATS_LOADER_H

#include "lib/base/buffer.h"
#include "lib/base/span.h"
#include "lib/machine/machine.h"
#include "lib/machine/networks/fabric.h"
#include "lib/slurm/hostlist.h"

/* Bandwidths are GB/s throughout the readers. */
#define TA_LEAST_BANDWIDTH 1e-9
#define TA_MOST_BANDWIDTH 1e9
#define TA_USUAL_BANDWIDTH 12.5 /* a 100 Gb/s link */
#define TA_USUAL_TAPER 2.0
#define TA_USUAL_INDIRECT_SHARE 0.5
/* Machine YAML keeps it, and with it the network's of_blocks. */
#define TA_BLOCKS_NOTE                                                         \
    "a block is one switch, and a switch joins each larger block and all the " \
    "blocks"
#define TA_USUAL_ROUTING_NOTE "routing is adaptive"

struct ta_machine {
    struct ta_network *network;
    struct ta_hostlist *nodes;
    const char *source;
    struct ta_buffer summary;
    struct ta_warnings assumptions;
    struct ta_time_model *time_model;
    /* What the YAML or `assume` stated, to be written back. The network also
     * has what follows from measurements. */
    double within_node_bandwidth; /* or 0 */
    struct ta_latencies latencies;
    struct ta_buffer measurements; /* those sections of the YAML */
};

/* The options' `assume`. A member is 0 if it was not given. */
struct ta_assume {
    double node_bandwidth;
    double link_bandwidth;
    double global_bandwidth;
    double taper;
    double within_node_bandwidth;
    struct ta_latencies latencies;
    enum {
        TA_CRAY_ANY,
        TA_CRAY_XC,
        TA_CRAY_XE
    } cray;
    bool group_is_chassis;
};

/* A reader sets the machine's network, and its nodes with their index. */
struct ta_loader {
    const char *name;
    struct ta_span text;
    bool may_open_files;  /* name is a path, and Include can be followed */
    bool may_be_empty;    /* having no nodes is sound, and means no network */
    const char *topology; /* the one asked for, or NULL */
    int routing;          /* the enum ta_routing asked for, or -1 */
    struct ta_assume assume;
    bool guessed_bandwidth; /* a note has said so */
    struct ta_machine *machine;
    struct ta_warnings *warnings;
    struct ta_error *err;
};

int ta_assume_parse(const char *text, struct ta_assume *assume,
                    struct ta_error *err);

/* Each gives a bandwidth that the file lacks, and notes the assumption. */
double ta_loader_node_bandwidth(struct ta_loader *loader, double usual);
double ta_loader_link_bandwidth(struct ta_loader *loader, double usual);
double ta_loader_global_bandwidth(struct ta_loader *loader, double usual);
/* The global bandwidth, where so many nodes share each pair of groups. */
double ta_loader_between_groups(struct ta_loader *loader, double nodes,
                                double node_bandwidth);
/* That of all the uplinks of a switch above so many nodes. */
double ta_loader_uplink_bandwidth(const struct ta_loader *loader, double nodes,
                                  double node_bandwidth);
void ta_loader_note_uplinks(struct ta_loader *loader);

/* Once the machine is read: apply the assumptions that suit any network, and
 * warn of each that had no effect. */
void ta_loader_finish(struct ta_loader *loader);

/* Note something that was assumed, unless it is noted already. Machine YAML
 * stores these sentences, and they alone tell which of its bandwidths are
 * guesses: reword none that guesses_bandwidth() knows. */
void ta_loader_note(struct ta_loader *loader, const char *format, ...)
    TA_PRINTF(2, 3);

/* Hexadecimal digits, with or without 0x. */
bool ta_loader_hex(struct ta_span word, uint64_t *value);

/* Warn that a line, such as a title or the command that printed the file, is
 * not read. */
void ta_loader_skip_line(struct ta_loader *loader, const char *file,
                         size_t number, struct ta_span line);

/* Set the error for a machine with no nodes. */
void ta_loader_no_nodes(struct ta_loader *loader);

/* Make a fabric the machine, unless status says that filling it failed. Takes
 * the fabric over in either case. */
int ta_loader_finish_fabric(struct ta_loader *loader, struct ta_fabric *fabric,
                            int status);

/* Put "FILE:LINE" before the error's message, and return -1. */
static inline int ta_loader_at_line(const struct ta_loader *loader, size_t line)
{
    ta_error_prefix(loader->err, "%s:%zu", loader->name, line);
    return -1;
}

/* For `return TA_FAIL_LINE(loader, line, "cause")`. */
#define TA_FAIL_LINE(loader, line, ...)                                        \
    (ta_error_set((loader)->err, TA_EINPUT, __VA_ARGS__),                      \
     ta_loader_at_line(loader, line))

#endif
