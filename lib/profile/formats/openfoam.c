/* The log of OpenFOAM's decomposePar: for each region of the mesh, a table of
 * the faces that each processor shares with each other. */
#include <inttypes.h>
#include <string.h>

#include "lib/base/random.h"
#include "lib/profile/formats/format.h"

#define SHARED "Number of faces shared with processor"
#define MAX_REGIONS 1024

/* The log is gone through twice: to check it, and then to add its faces. */
struct log {
    struct ta_lines lines;
    struct ta_reader *reader;            /* NULL the first time */
    uint64_t ranks;                      /* the most of any table */
    uint64_t runs;                       /* banners so far */
    uint64_t run;                        /* the one that has the tables */
    bool ended;                          /* that run printed its last line */
    struct ta_span region;               /* named last */
    struct ta_span regions[MAX_REGIONS]; /* of the tables */
    size_t tables;
    bool headed; /* "Processor N" was the last line */
    uint64_t heading;
    struct table {
        uint64_t processors;
        uint64_t highest_peer;
        uint64_t imbalance; /* 0 if each patch is listed from both sides */
        bool has_sums;      /* so it is no excerpt, and must have its last */
        bool closed;
    } table;
};

static int close_table(struct log *log, struct ta_error *err)
{
    const struct table *table = &log->table;

    if (!log->tables)
        return 0;
    if (table->highest_peer >= table->processors || table->imbalance ||
        (table->has_sums && !table->closed))
        return TA_FAIL_AT(&log->lines, err,
                          "decomposePar's table, which ends with processor "
                          "%" PRIu64 ", is cut short or lacks lines",
                          table->processors - 1);
    if (table->processors > log->ranks)
        log->ranks = table->processors;
    log->table = (struct table){0};
    return 0;
}

static int open_table(struct log *log, struct ta_error *err)
{
    bool again = log->tables && log->run != log->runs;

    if (close_table(log, err))
        return -1;
    for (size_t i = 0; i < log->tables; i++)
        again |=
            log->regions[i].size == log->region.size &&
            (!log->region.size ||
             !memcmp(log->regions[i].at, log->region.at, log->region.size));
    if (again)
        return TA_FAIL_AT(&log->lines, err,
                          "a second decomposition starts here; keep only the "
                          "part of the log that the solver will run on");
    if (log->tables == MAX_REGIONS)
        return TA_FAIL_AT(&log->lines, err, "more than %d regions",
                          MAX_REGIONS);
    log->regions[log->tables++] = log->region;
    log->run = log->runs;
    log->ended = false;
    return 0;
}

static int add_processor(struct log *log, struct ta_error *err)
{
    if (log->heading == 0 && open_table(log, err))
        return -1;
    if (log->heading != log->table.processors)
        return TA_FAIL_AT(&log->lines, err,
                          "expected processor %" PRIu64 ", not %" PRIu64
                          "; a part of the log is missing",
                          log->table.processors, log->heading);
    log->table.processors++;
    return 0;
}

/* Two processors have several patches where a cyclic boundary joins them. */
static int add_patch(struct log *log, struct ta_span line, struct ta_error *err)
{
    struct table *table = &log->table;
    uint64_t own = table->processors - 1;
    uint64_t peer, faces;
    struct ta_span word;

    if (!ta_span_word(&line, "=", &word) || !ta_span_u64(word, &peer) ||
        !ta_span_word(&line, "=", &word) || !ta_span_u64(word, &faces) ||
        line.size)
        return TA_FAIL_AT(&log->lines, err, "expected '" SHARED " 1 = 20'");
    if (!table->processors || table->closed)
        return TA_FAIL_AT(&log->lines, err,
                          "these faces have no processor; a part of the log "
                          "is missing");
    uint64_t low = own < peer ? own : peer;
    struct ta_random pair = ta_random_stream(low, own + peer - low);
    uint64_t mark = (ta_random_next(&pair) | 1) * faces;

    table->imbalance += own < peer ? mark : own > peer ? -mark : 0;
    if (peer > table->highest_peer)
        table->highest_peer = peer;
    return log->reader ? ta_reader_add(log->reader, TA_KIND_POINT_TO_POINT, own,
                                       peer, faces, 0, err)
                       : 0;
}

/* Finite-area meshes and the transfer of fields also print "Processor N", but
 * no cells. A processor that has none takes a single line. */
static int take_line(struct log *log, struct ta_span line, struct ta_error *err)
{
    bool headed = log->headed;
    struct ta_span word;

    log->headed = false;
    if (ta_reader_phrase(&line, "Processor") &&
        ta_span_word(&line, ":", &word) && ta_span_u64(word, &log->heading)) {
        log->headed = !line.size;
        ta_reader_phrase(&line, ":");
        headed = true;
    }
    if (headed && (ta_reader_phrase(&line, "Number of cells") ||
                   ta_reader_phrase(&line, "(empty)")))
        return add_processor(log, err);
    if (ta_reader_phrase(&line, SHARED))
        return add_patch(log, line, err);
    if (ta_reader_phrase(&line, "Number of processor faces")) {
        log->table.has_sums = true;
    } else if (ta_reader_phrase(&line, "Max number of cells")) {
        log->table.closed = true;
    } else if (ta_reader_phrase(&line, "Decomposing mesh")) {
        log->region = ta_span_trim(line);
    } else if (ta_reader_phrase(&line, "Exec :")) {
        log->runs++;
    } else if (ta_span_is(line, "End") && log->run == log->runs) {
        log->ended = true;
    }
    return 0;
}

static int go_through(struct log *log, struct ta_error *err)
{
    struct ta_span line;

    while (ta_reader_line(&log->lines, "", &line))
        if (take_line(log, line, err))
            return -1;
    if (!log->tables)
        return TA_FAIL_AT(&log->lines, err,
                          "this log of decomposePar lists no shared faces; "
                          "one with -dry-run or -fields has none");
    if (close_table(log, err))
        return -1;
    /* More regions might have followed. */
    if (log->run && !log->ended)
        return TA_FAIL_AT(&log->lines, err,
                          "decomposePar's last line, 'End', is missing: it "
                          "failed, or its log is cut short");
    return 0;
}

static int read_log(struct ta_reader *reader, struct ta_error *err)
{
    struct log log = {.lines = reader->lines};

    if (go_through(&log, err) || ta_reader_start(reader, log.ranks, 0, err))
        return -1;
    log = (struct log){.lines = reader->lines, .reader = reader};
    return go_through(&log, err);
}

static bool is_mark(struct ta_span line)
{
    return ta_reader_phrase(&line, SHARED) ||
           ta_reader_phrase(&line, "Decomposing mesh") ||
           ta_reader_phrase(&line, "dry-run: decomposing mesh");
}

static bool recognise(struct ta_lines lines)
{
    return ta_reader_finds(lines, is_mark);
}

const struct ta_profile_format ta_format_openfoam = {"OpenFOAM's decomposePar",
                                                     recognise, read_log};
