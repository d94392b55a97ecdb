#include "tools/recorder/gaps.h"

#include <time.h>

#include "lib/base/random.h"

/* In a virtual machine, a timing costs up to 10 microseconds. So only the first
 * gaps are all timed. Then one is for each period of gaps, which grows with the
 * thread's time. */
#define FREE_TIMINGS 1000
#define LEAST_PERIOD_NS 1e6
#define MOST_PERIOD_NS 8e6
#define PERIODS_SO_FAR 400
#define MOST_WEIGHT 4096
/* A site's mean follows about this many of its last timings. */
#define MEMORY 16

struct ta_gap_site ta_gap_sites[1 << TA_GAP_SITE_BITS];
struct ta_gap_site *ta_gap_timed;

static struct ta_random chance;
static int64_t started_ns;
static int64_t opened_ns;
static int64_t timings;
static int64_t estimate_ns; /* of all gaps; noise may lower it */
static int64_t given_ns;

static int64_t cpu_ns(void)
{
    struct timespec now = {0};

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

void ta_gaps_start(uint64_t seed)
{
    chance = ta_random_stream(0, seed);
    started_ns = cpu_ns();
}

/* A gap's ends include one reading of the clock, which is timed now and then.
 */
void ta_gap_time(struct ta_gap_site *site)
{
    static unsigned opened;
    static int64_t reading_ns;

    opened_ns = cpu_ns();
    if (opened++ % MEMORY == 0) {
        int64_t again_ns = cpu_ns();
        int64_t took_ns = again_ns - opened_ns;

        /* One that was interrupted must not count for the next ones. */
        reading_ns =
            reading_ns && took_ns > 2 * reading_ns ? 2 * reading_ns : took_ns;
        opened_ns = again_ns;
    }
    opened_ns += reading_ns;
    ta_gap_timed = site;
}

/* One gap in weight is timed, at random distances so that no rhythm of the
 * program can bias the sum. */
static void draw(struct ta_gap_site *site, int64_t spent_ns)
{
    double period_ns = (double)spent_ns / PERIODS_SO_FAR;

    period_ns = period_ns < LEAST_PERIOD_NS ? LEAST_PERIOD_NS : period_ns;
    period_ns = period_ns < MOST_PERIOD_NS ? period_ns : MOST_PERIOD_NS;
    site->weight = 1;
    if (++timings <= FREE_TIMINGS)
        return;
    if (site->mean_ns * MOST_WEIGHT <= period_ns)
        site->weight = MOST_WEIGHT;
    else if (site->mean_ns < period_ns)
        site->weight = (uint32_t)(period_ns / site->mean_ns);
    site->skips = ta_random_below(&chance, 2 * site->weight - 1);
}

uint64_t ta_gap_close(void)
{
    struct ta_gap_site *site = ta_gap_timed;
    int64_t now_ns = cpu_ns();
    int64_t gap_ns = now_ns - opened_ns;
    int64_t spent_ns = now_ns - started_ns;

    ta_gap_timed = NULL;
    if (!site->weight) {
        site->weight = 1;
        site->mean_ns = LEAST_PERIOD_NS;
    }
    estimate_ns += gap_ns * site->weight;
    /* A rare long gap must not stand for more time than there was. */
    if (estimate_ns > spent_ns)
        estimate_ns = spent_ns;
    site->mean_ns += ((double)gap_ns - site->mean_ns) / MEMORY;
    draw(site, spent_ns);
    int64_t due_ns = estimate_ns > given_ns ? estimate_ns - given_ns : 0;

    given_ns += due_ns;
    return (uint64_t)due_ns;
}
