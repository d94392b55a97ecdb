/* topoaware.h - place a job's ranks to suit their traffic and the network.
 * SPDX-License-Identifier: GPL-2.0-or-later
 *
 * Give a mapper the ranks' hosts, then their traffic and perhaps a machine, and
 * call topoaware_map(). Functions that return int give 0, or -1 with the reason
 * in topoaware_error(). Nothing here prints or exits. One thread at a time may
 * use a mapper; different mappers are independent. See libtopoaware(3). */
#ifndef TOPOAWARE_H
#define TOPOAWARE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#pragma GCC visibility push(default)
#endif

struct topoaware;

/* The library's release, such as "0.1.0". */
const char *topoaware_version(void);

/* NULL if there is no memory. topoaware_destroy() accepts NULL. */
struct topoaware *topoaware_create(void);
void topoaware_destroy(struct topoaware *mapper);

/* One line on the last failure. */
const char *topoaware_error(const struct topoaware *mapper);

/* The warnings since topoaware_set_hosts() in turn; NULL past the last. */
const char *topoaware_warning(const struct topoaware *mapper, size_t index);

/* Start a problem in which rank r now runs on hosts[r]. The names are copied.
 * Earlier traffic is dropped; the machine and the options stay. */
int topoaware_set_hosts(struct topoaware *mapper, const char *const *hosts,
                        uint32_t ranks);

/* Add traffic: bytes from one rank to another, or all of a profile, which is a
 * registered name, a file, or a pattern such as "stencil:8x8x8". */
int topoaware_add_traffic(struct topoaware *mapper, uint32_t from, uint32_t to,
                          double bytes);
int topoaware_add_profile(struct topoaware *mapper, const char *profile);

/* Read the network from a file in any supported format. Without one, all hosts
 * are under one switch. */
int topoaware_load_machine(struct topoaware *mapper, const char *path);

/* Keep a rank on its host. */
int topoaware_pin(struct topoaware *mapper, uint32_t rank);

/* Set "algorithm", "objective", "effort", "move", "time-limit", "threads" (1 by
 * default) or "seed", with the values that topoaware-map(1) takes. Without
 * "move", only whole nodes move where more could make MPI return wrong data,
 * and a warning says so. */
int topoaware_set_option(struct topoaware *mapper, const char *name,
                         const char *value);

/* Write to new_rank[r] the rank that the process which now has rank r should
 * take. That is a permutation, fit to be the key of MPI_Comm_split(). The same
 * inputs give the same answer, unless the time limit cuts the search short. */
int topoaware_map(struct topoaware *mapper, uint32_t *new_rank);

/* After topoaware_map(): "hop_bytes", "internode_bytes", "max_congestion" or
 * "max_fabric_congestion", in the old order and in the new. A profile with more
 * than bytes also has the expected "communication_seconds", and a recorded one
 * "run_seconds". */
int topoaware_score(struct topoaware *mapper, const char *metric,
                    double *before, double *after);

/* After topoaware_map(): 1 if the time limit ended the search, else 0. */
int topoaware_cut_short(const struct topoaware *mapper);

#if defined(__GNUC__)
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
