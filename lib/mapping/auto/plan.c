#include "lib/mapping/auto/plan.h"
#include "lib/mapping/tune.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t ta_plan_table_steps(size_t arcs, enum ta_effort effort)
{
    return (effort == TA_EFFORT_FAST ? 8 : 200) * (arcs + 1000);
}

void ta_plan_make(struct ta_plan *plan, const struct ta_plan_facts *facts,
                  const struct ta_map_options *options)
{
    *plan = (struct ta_plan){.goal = {0, INFINITY, INFINITY},
                             .tries = TUNE(TRIES, 4)};
    if (options->objective == TA_OBJECTIVE_BALANCED)
        plan->goal =
            (struct ta_goal){TUNE(ALPHA, 0.25), facts->before.hop_bytes,
                             facts->before.max_congestion};
    if (options->objective == TA_OBJECTIVE_CONGESTION)
        plan->goal.congestion = TUNE(ALPHA, 3);
    const char *s = getenv("T_STARTS") ? getenv("T_STARTS") : "bssttw";
    if (options->whole_nodes)
        s = "b";
    int v[256] = {0};
    for (; *s; s++)
        plan->start[plan->starts++] =
            (struct ta_plan_start){*s == 'b'   ? NULL
                                   : *s == 's' ? ta_start_split
                                   : *s == 't' ? ta_start_tiles
                                   : *s == 'w' ? ta_start_wrap
                                               : ta_start_scotch,
                                   v[(int)*s]++};
    double work =
        fmin(TUNE(WORK, 15000) * (facts->arcs + 1500.0), TUNE(CAP, 2e9));
    s = getenv("T_PLAN")
            ? getenv("T_PLAN")
            : "/2 N.15,.5,.05 S.5,.5,.1 n.15,.2,.02,3,5 w.2,.1,.02,4,5";
    while (*s) {
        if (*s == ' ') {
            s++;
            continue;
        }
        if (*s == '/') {
            plan->stage[plan->stages++].lanes = strtol(s + 1, (char **)&s, 10);
            continue;
        }
        struct ta_plan_stage *st = &plan->stage[plan->stages - 1];
        struct ta_plan_pass p = {.moves = (*s | 32) == 'n'   ? TA_MOVES_NODES
                                          : (*s | 32) == 's' ? TA_MOVES_SHIFTS
                                                             : TA_MOVES_SWAPS,
                                 .with_links = *s >= 'a'};
        sscanf(s + 1, "%lf,%lf,%lf,%u,%u", &p.work, &p.hot, &p.cold,
               &p.first_squarings, &p.last_squarings);
        p.work *= work;
        if (!options->whole_nodes || p.moves == TA_MOVES_NODES)
            st->pass[st->passes++] = p;
        s += strcspn(s, " ");
    }
}
