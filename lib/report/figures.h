/* figures.h - the figures of a report. */
#ifndef TA_REPORT_FIGURES_H
#define TA_REPORT_FIGURES_H

#include "lib/report/report.h"

/* Each appends an <svg> element to svg and plain text to caption. One that has
 * nothing to show leaves svg alone, and its caption says why. */
typedef int ta_figure(const struct ta_report *report, struct ta_buffer *svg,
                      struct ta_buffer *caption, struct ta_error *err);

ta_figure ta_figure_ranks;
ta_figure ta_figure_nodes;
ta_figure ta_figure_difference;
ta_figure ta_figure_phases;
ta_figure ta_figure_load;
ta_figure ta_figure_links;
ta_figure ta_figure_allocation;
ta_figure ta_figure_methods;
ta_figure ta_figure_replay;

#endif
