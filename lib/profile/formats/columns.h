/* columns.h - what the names of a table's columns mean. */
#ifndef TA_PROFILE_FORMATS_COLUMNS_H
#define TA_PROFILE_FORMATS_COLUMNS_H

#include "lib/base/span.h"

enum ta_column {
    TA_COLUMN_FROM,
    TA_COLUMN_TO,
    TA_COLUMN_BYTES,
    TA_COLUMN_MESSAGES,
    TA_COLUMNS
};

struct ta_column_name {
    enum ta_column column; /* TA_COLUMNS for a name that means none of them */
    unsigned strength;     /* of two names for a column, the stronger wins */
    double unit_bytes;     /* 0 unless it has a unit */
    bool known;            /* it has no word that is foreign to traffic */
    bool per_message;      /* it gives the bytes of one message */
    bool maybe_per_message;
    bool received;       /* it gives bytes that came in */
    bool undirected;     /* a rank or a peer, but no sender or receiver */
    bool receiver_first; /* as in "dst" and "to/from" */
};

/* Words may be parted by anything or nothing: "src_rank", "SendRank",
 * "nbytes", "Volume (MiB)". */
struct ta_column_name ta_column_name(struct ta_span text);

/* The same in a line of count names. In a long one, single letters are only
 * labels. */
struct ta_column_name ta_column_name_among(struct ta_span text, unsigned count);

/* Where an edge list has what. */
struct ta_columns {
    unsigned at[TA_COLUMNS]; /* from 1; 0 if absent */
    unsigned width;
    double unit_bytes; /* 0 unless the name of the bytes has a unit */
    bool per_message;
};

/* Fails if the names leave any doubt. Those that mean nothing are passed
 * over. */
int ta_columns_choose(const struct ta_span *names, unsigned count,
                      struct ta_columns *columns, struct ta_error *err);

#endif
