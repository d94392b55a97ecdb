/* gaps.h - the CPU time between one MPI call and the next, on the thread that
 * called MPI_Init. Only that thread may call these.
 *
 * A thread's CPU clock takes a system call to read. So once calls are frequent
 * a gap is timed only by chance, and then stands for those that were not. The
 * chance depends on the call that the gap follows: it is higher where gaps have
 * been long. */
#ifndef TA_RECORDER_GAPS_H
#define TA_RECORDER_GAPS_H

#include <stdbool.h>
#include <stdint.h>

#define TA_GAP_SITE_BITS 8

struct ta_gap_site {
    uint32_t skips;  /* gaps to let pass before one is timed */
    uint32_t weight; /* the gaps that it then stands for */
    double mean_ns;
};

extern struct ta_gap_site ta_gap_sites[1 << TA_GAP_SITE_BITS];
extern struct ta_gap_site *ta_gap_timed; /* NULL unless this gap is */

void ta_gaps_start(uint64_t seed);
void ta_gap_time(struct ta_gap_site *site);

/* caller is the address that the call returns to. */
static inline void ta_gap_open(const void *caller)
{
    struct ta_gap_site *site =
        &ta_gap_sites[(uintptr_t)caller * 0x9e3779b97f4a7c15ULL >>
                      (64 - TA_GAP_SITE_BITS)];

    if (site->skips)
        site->skips--;
    else
        ta_gap_time(site);
}

/* End a timed gap, and give the nanoseconds that it stands for. */
uint64_t ta_gap_close(void);

#endif
