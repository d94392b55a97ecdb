/* formats.h - placements as the launchers' files. See docs/formats.md. */
#ifndef TA_PLACEMENT_FORMATS_H
#define TA_PLACEMENT_FORMATS_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/base/buffer.h"
#include "lib/placement/placement.h"
#include "lib/text/json.h"

/* A row for each format: its name, the stem of its functions that claim and
 * read a file, and that of its writer; see codec.h. A file is offered to the
 * last row first. */
#define TA_PLACEMENT_FORMATS(X)                                                \
    X(HOSTFILE, "hostfile", hostfile, hostfile) /* SLURM_HOSTFILE */           \
    X(CRAY, "cray", cray, cray)                 /* MPICH_RANK_ORDER */         \
    X(RANKFILE, "rankfile", rankfile, rankfile) /* Open MPI */                 \
    X(TASKMAP, "taskmap", any_json, taskmap)    /* Flux, RFC 34 */             \
    X(JSON, "json", any_json, document)         /* our own */

#define TA_DECLARE(id, name, reader, writer) TA_FORMAT_##id,
enum ta_placement_format {
    TA_PLACEMENT_FORMATS(TA_DECLARE)
};
#undef TA_DECLARE

/* A wrong name is TA_EINPUT and lists the right ones. */
int ta_placement_format_parse(const char *name,
                              enum ta_placement_format *format,
                              struct ta_error *err);

/* The job that a file is for. Rank orders, task maps and "+n" in a rankfile
 * count nodes and do not name them, so they cannot be read without it. */
struct ta_job {
    const char *nodes;  /* a hostlist in the launcher's order, or NULL */
    const char *counts; /* as for ta_placement_block(), or NULL */
    /* It is only the job that surrounds us, so a file may differ from it. */
    bool assumed;
};

/* Read any format, recognised by content. job may be NULL. Parsing opens no
 * file; name is for messages. */
struct ta_placement *ta_placement_parse(const void *bytes, size_t size,
                                        const char *name,
                                        const struct ta_job *job,
                                        struct ta_error *err);
struct ta_placement *ta_placement_load(const char *path,
                                       const struct ta_job *job,
                                       struct ta_error *err);

/* Append the placement to out. A node's ranks take its slots in ascending
 * order. */
int ta_placement_write(const struct ta_placement *placement,
                       enum ta_placement_format format, struct ta_buffer *out,
                       struct ta_error *err);

/* Open the root object of TA_FORMAT_JSON and fill it, for a caller who has
 * more to add. */
void ta_placement_open_json(const struct ta_placement *placement,
                            struct ta_json *json);

#endif
