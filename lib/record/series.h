/* series.h - add up the ranks' collective calls, by phase and communicator. */
#ifndef TA_RECORD_SERIES_H
#define TA_RECORD_SERIES_H

#include "lib/record/phasing.h"

/* After ta_phasing_finish(), list the profile's calls. An Alltoallv that only a
 * few members made dense goes to the phasing's pairs instead. */
int ta_series_list(struct ta_phasing *phasing, struct ta_phases *phases,
                   struct ta_error *err);

/* After ta_roster_finish(), give the profile the calls' communicators. */
int ta_series_take_groups(struct ta_roster *roster, struct ta_phases *phases,
                          struct ta_error *err);

#endif
