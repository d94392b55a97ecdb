/* slurm.h - Slurm's topologies, from topology.conf, topology.yaml or scontrol.
 * The readers list a topology's units; one builder makes the network. */
#ifndef TA_MACHINE_FORMATS_SLURM_H
#define TA_MACHINE_FORMATS_SLURM_H

#include "lib/machine/formats/loader.h"
#include "lib/text/yaml.h"

#define TA_SLURM_BLOCK_LEVELS 32

enum ta_slurm_kind {
    TA_SLURM_NONE,
    TA_SLURM_TREE,
    TA_SLURM_BLOCK,
    TA_SLURM_RING,
    TA_SLURM_TORUS,
};

struct ta_slurm_box {
    uint32_t at[3]; /* x, y, z */
};

/* A switch, a block, a ring, or a torus or one region of it. */
struct ta_slurm_unit {
    const char *file;
    size_t line;
    struct ta_span name;
    struct ta_span nodes;
    struct ta_span children;
    /* Tori only. The regions of one torus follow each other. */
    struct ta_slurm_box dims;
    struct ta_slurm_box anchor;
    struct ta_slurm_box region;
    bool continues; /* a region that is not its torus's first */
    bool partial;   /* it may have fewer nodes than places */
};

/* Start from all zeros, and free units. */
struct ta_slurm_topology {
    enum ta_slurm_kind kind;
    struct ta_slurm_unit *units;
    size_t count;
    size_t capacity;
    uint64_t base_size;   /* the first block size, or 0 */
    uint32_t block_spans; /* bit k: 2^k neighbouring blocks make a larger one */
};

int ta_slurm_add_unit(struct ta_slurm_topology *topology,
                      const struct ta_slurm_unit *unit, struct ta_error *err);
int ta_slurm_add_block_size(struct ta_slurm_topology *topology, uint64_t size,
                            struct ta_error *err);
int ta_slurm_build(struct ta_loader *loader,
                   const struct ta_slurm_topology *topology);

/* For the builder's own files. */

/* Slurm takes any name for a unit. Put it, or a list of such names, in out,
 * with %XX for each byte that a hostlist cannot hold. */
int ta_slurm_escape(struct ta_span text, bool is_list, struct ta_buffer *out,
                    struct ta_error *err);
int ta_slurm_build_lattices(struct ta_loader *loader,
                            const struct ta_slurm_topology *topology);

static inline int ta_slurm_blame(const struct ta_slurm_unit *unit,
                                 struct ta_error *err)
{
    ta_error_prefix(err, "%s:%zu", unit->file, unit->line);
    return -1;
}

/* topology.yaml, and `scontrol show topoconf`. */
int ta_slurm_yaml_read(struct ta_loader *loader, const struct ta_yaml *root);

#endif
