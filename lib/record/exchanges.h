/* exchanges.h - sort the ranks' exact messages into exchanges. */
#ifndef TA_RECORD_EXCHANGES_H
#define TA_RECORD_EXCHANGES_H

#include "lib/record/phasing.h"

/* More are merged, lightest first, within their phase and kind. */
#define TA_MAX_RECORDED_EXCHANGES 32

enum ta_kind ta_channel_kind(enum ta_channel channel);

/* Add what rank counted on a channel, in the direction that it flowed. */
int ta_channel_add(struct ta_builder *builder, enum ta_channel channel,
                   uint32_t rank, uint32_t peer, uint64_t bytes,
                   uint64_t messages, struct ta_error *err);

/* After ta_series_list(), list the profile's exchanges, and add each to the
 * builder of its kind. */
int ta_exchanges_list(const struct ta_phasing *phasing,
                      struct ta_profile *profile,
                      struct ta_builder totals[TA_KINDS], struct ta_error *err);

#endif
