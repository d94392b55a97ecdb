/* limits.h - every limit on input. Input past one is refused at once. */
#ifndef TA_BASE_LIMITS_H
#define TA_BASE_LIMITS_H

#define TA_MAX_RANKS 4194304
#define TA_MAX_ENTRIES 134217728 /* ordered pairs of ranks with traffic */
#define TA_MAX_NODES 1048576     /* in a machine, and from one hostlist */
#define TA_MAX_SWITCHES 1048576
#define TA_MAX_LINKS 67108864
#define TA_MAX_NAME_BYTES 255 /* of a node, a switch or a profile */
#define TA_MAX_YAML_DEPTH 32
#define TA_MAX_THREADS 256
#define TA_MAX_METHODS 256      /* algorithms in one comparison */
#define TA_MAX_METHOD_BYTES 255 /* of one of them, with its settings */

#define TA_MAX_PHASES 8 /* of a profile; more are merged */
#define TA_MAX_ROLES 8
/* Of one rank. MPICH gives a process 2,048, and libraries make their own. */
#define TA_MAX_REPLAYED_COMMUNICATORS 1000
/* Ordered pairs in the groups that do all-to-all, other than all ranks. */
#define TA_MAX_DENSE_PAIRS 8589934592ULL
/* The sizes of the communicators of all series of calls, added up. */
#define TA_MAX_CALL_MEMBERS 536870912

/* A profile's bytes, or its messages. */
#define TA_MAX_TOTAL 0x7fffffffffffffffULL
#define TA_MAX_PATTERN_BYTES (1ULL << 50) /* a pattern's option "bytes" */
#define TA_MAX_WEIGHT 1e12 /* of a kind of traffic, a source or an axis */
#define TA_MAX_CPUS 8192   /* hardware threads in one node */
#define TA_MAX_YAML_VALUES 8388608       /* in one file */
#define TA_MAX_YAML_ALIAS_BYTES 16777216 /* all that a file's aliases copy */
#define TA_MAX_INCLUDES 1024 /* files that a topology.conf includes */
#define TA_MAX_INCLUDE_DEPTH 8
#define TA_MAX_MATRIX_NODES 2048 /* in a machine of measured pairs */
#define TA_MAX_CABLES 4194304 /* of a graph: to nodes, and between switches */
#define TA_MAX_PARALLEL 65536 /* cables between the same two ends */
#define TA_MAX_RAILS 64       /* switches that one node is on */
/* In a graph that is not a forest: switches with nodes times the switches that
 * they reach, and links from the highest switch to the farthest. */
#define TA_MAX_SWITCH_PAIRS 1073741824
#define TA_MAX_SWITCH_DEPTH 30000

#define TA_MAX_FILE_BYTES 4294967296ULL /* also after decompression */
#define TA_MAX_MACHINE_BYTES 268435456ULL
#define TA_MAX_MESSAGE_BYTES 1073741824ULL /* on mapd's socket */
#define TA_MAX_REQUEST_BYTES 16777216ULL
#define TA_MAX_ANSWER_BYTES 67108864ULL

/* A file of measured times, for fit and report. */
#define TA_MAX_TIMINGS_BYTES 67108864
#define TA_MAX_TIMED_PLACEMENTS 10000
#define TA_MAX_FITTED_RUNS 1000000 /* in all the files of one fit */

#endif
