/* native.h - machine YAML, our own format: a reader and a writer for each kind
 * of network, and the fields that they share. */
#ifndef TA_MACHINE_FORMATS_NATIVE_H
#define TA_MACHINE_FORMATS_NATIVE_H

#include "lib/machine/formats/loader.h"
#include "lib/machine/networks/attachment.h"
#include "lib/text/yaml.h"

/* Optional keys of every kind, and of every kind but the matrix. */
#define TA_NATIVE_COMMON_KEYS                                                  \
    "format network assumptions time_model "                                   \
    "within_node_bandwidth " TA_LATENCY_KEYS
#define TA_NATIVE_KEYS TA_NATIVE_COMMON_KEYS "node_bandwidth "

int ta_native_read(struct ta_loader *loader, const struct ta_yaml *root);
/* Write the machine's summary. */
void ta_native_describe(struct ta_machine *machine);

struct ta_native_kind {
    int (*read)(struct ta_loader *loader, const struct ta_yaml *root);
    void (*write)(const struct ta_machine *machine, struct ta_buffer *out);
    void (*describe)(const struct ta_network *network, struct ta_buffer *out);
};

extern const struct ta_native_kind ta_native_torus;
extern const struct ta_native_kind ta_native_tree;
extern const struct ta_native_kind ta_native_dragonfly;
extern const struct ta_native_kind ta_native_graph;
extern const struct ta_native_kind ta_native_matrix;

/* These readers accept NULL as the getters of yaml.h do. */
int ta_native_bandwidth(const struct ta_yaml *value, double *bandwidth,
                        struct ta_error *err);
/* A list of count bandwidths, or one for all. */
int ta_native_bandwidths(const struct ta_yaml *value, unsigned count,
                         double *bandwidths, struct ta_error *err);
/* Append a hostlist, or a list of them. */
int ta_native_names(const struct ta_yaml *value, struct ta_hostlist *names,
                    struct ta_error *err);

/* Index the names that value gave, which must be some and all different. */
int ta_native_index(const struct ta_yaml *value, struct ta_hostlist *names,
                    struct ta_error *err);
/* Check and keep the root's measurements, once the nodes are known. Their
 * bandwidths also go into the square table `pairs`, unless it is NULL. */
int ta_native_measurements(struct ta_loader *loader, const struct ta_yaml *root,
                           double *pairs);
/* Once the network is read, and its measurements are checked. */
int ta_native_latencies(struct ta_loader *loader, const struct ta_yaml *root);
/* A list of 1 to `most` sizes, whose product is at most TA_MAX_SWITCHES. */
int ta_native_sizes(const struct ta_yaml *value, unsigned most, uint32_t *sizes,
                    unsigned *count, struct ta_error *err);
/* The root's node_bandwidth, or the assumed one. */
int ta_native_node_bandwidth(struct ta_loader *loader,
                             const struct ta_yaml *root, double *bandwidth);
/* Read the machine's nodes from `nodes`, for a network with so many places. */
int ta_native_nodes(struct ta_loader *loader, const struct ta_yaml *root,
                    uint64_t places);
/* Read them from `nodes` and `nodes_per_router`, or else from `routers`, whose
 * coordinates lie within extent. Free router_of, also after a failure. */
int ta_native_attachment(struct ta_loader *loader, const struct ta_yaml *root,
                         const uint32_t *extent, unsigned axes,
                         struct ta_attachment *attachment);

/* Each of these three writes "key: value" and ends the line. */
void ta_native_write_number(struct ta_buffer *out, const char *key,
                            double value);
void ta_native_write_numbers(struct ta_buffer *out, const char *key,
                             const double *values, unsigned count);
void ta_native_write_sizes(struct ta_buffer *out, const char *key,
                           const uint32_t *sizes, unsigned count);
/* A quoted hostlist of count of the machine's nodes, from first. */
void ta_native_write_range(const struct ta_machine *machine, uint32_t first,
                           uint32_t count, struct ta_buffer *out);
void ta_native_write_nodes(const struct ta_machine *machine,
                           struct ta_buffer *out);
void ta_native_write_attachment(const struct ta_machine *machine,
                                const struct ta_attachment *attachment,
                                const uint32_t *extent, unsigned axes,
                                struct ta_buffer *out);

#endif
