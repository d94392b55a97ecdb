/* codec.h - each format's reader and writer, and what the readers share. */
#ifndef TA_PLACEMENT_CODEC_H
#define TA_PLACEMENT_CODEC_H

#include "lib/base/buffer.h"
#include "lib/base/span.h"
#include "lib/placement/formats.h"

/* A file being read into `placement`, which starts empty. */
struct ta_reading {
    struct ta_lines lines;
    const struct ta_job *job;         /* never NULL */
    const struct ta_placement *known; /* the job's nodes, or NULL */
    bool job_has_domains;             /* some of their names have a dot */
    struct ta_placement *placement;
    size_t capacity;   /* of its node_of */
    uint32_t assigned; /* calls of ta_reading_assign() that succeeded */
};

/* The next line that holds more than a comment, without the comment. */
bool ta_reading_next(struct ta_lines *lines, struct ta_span *line);

/* Give the number of a node, by its name or by its index in the job. */
int ta_reading_node(struct ta_reading *reading, struct ta_span name,
                    uint32_t *node, struct ta_error *err);
int ta_reading_job_node(struct ta_reading *reading, uint64_t index,
                        uint32_t *node, struct ta_error *err);

/* The same for a launcher's [USER@]HOST, or its +nK for the job's node K. */
int ta_reading_host(struct ta_reading *reading, struct ta_span host,
                    uint32_t *node, struct ta_error *err);

/* Make one node of a host that came both with and without its domain. */
int ta_reading_merge_hosts(struct ta_reading *reading, struct ta_error *err);

/* Put the next `count` ranks on a node. */
int ta_reading_append(struct ta_reading *reading, uint32_t node, uint64_t count,
                      struct ta_error *err);

/* Put a rank, in any order, on a node. A repeat is an error, and
 * ta_reading_check_gaps() finds the ranks that never came. */
int ta_reading_assign(struct ta_reading *reading, uint64_t rank, uint32_t node,
                      struct ta_error *err);
int ta_reading_check_gaps(const struct ta_reading *reading,
                          struct ta_error *err);

/* Call read_line for each line, and put the file and line before its error. */
int ta_reading_each_line(struct ta_reading *reading,
                         int (*read_line)(struct ta_reading *reading,
                                          struct ta_span line,
                                          struct ta_error *err),
                         struct ta_error *err);

/* These two leave the name of the file out of their errors. */
int ta_taskmap_read(struct ta_reading *reading,
                    const struct ta_json_value *root, struct ta_error *err);
int ta_document_read(struct ta_reading *reading,
                     const struct ta_json_value *root, struct ta_error *err);

/* claims gets the file's first word, and read names the file in its errors. */
#define TA_DECLARE(id, name, reader, writer)                                   \
    bool ta_##reader##_claims(struct ta_span word);                            \
    int ta_##reader##_read(struct ta_reading *reading, struct ta_error *err);  \
    int ta_##writer##_write(const struct ta_placement *placement,              \
                            struct ta_buffer *out, struct ta_error *err);
TA_PLACEMENT_FORMATS(TA_DECLARE)
#undef TA_DECLARE

#endif
