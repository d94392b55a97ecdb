#include "lib/record/exchanges.h"

#include <stdlib.h>

#include "lib/base/alloc.h"

#define BINS (TA_MAX_PHASES * TA_MAX_TURNS * TA_KINDS * 2)

_Static_assert(TA_MAX_PHASES *(TA_KINDS - 1) <= TA_MAX_RECORDED_EXCHANGES,
               "each phase can keep an exchange of each kind but files");

/* Bins are in the order of a profile's exchanges. */
struct bin {
    struct ta_exchange exchange;
    double weight; /* 0 if it is empty or merged */
    struct bin *merged_into;
    struct ta_builder builder;
};

enum ta_kind ta_channel_kind(enum ta_channel channel)
{
    static const enum ta_kind kind_of[TA_CHANNELS] = {
        [TA_CHANNEL_SEND] = TA_KIND_POINT_TO_POINT,
        [TA_CHANNEL_COLLECTIVE] = TA_KIND_COLLECTIVE,
        [TA_CHANNEL_PUT] = TA_KIND_ONE_SIDED,
        [TA_CHANNEL_GET] = TA_KIND_ONE_SIDED,
        [TA_CHANNEL_ORDERED] = TA_KIND_FILE,
    };

    return kind_of[channel];
}

int ta_channel_add(struct ta_builder *builder, enum ta_channel channel,
                   uint32_t rank, uint32_t peer, uint64_t bytes,
                   uint64_t messages, struct ta_error *err)
{
    bool inward = channel == TA_CHANNEL_GET;

    return ta_builder_add(builder, inward ? peer : rank, inward ? rank : peer,
                          bytes, messages, err);
}

static struct ta_exchange exchange_of(const struct ta_phasing *phasing,
                                      const struct ta_counted_pair *pair)
{
    return (struct ta_exchange){.phase = phasing->share[pair->share].phase,
                                .turn = pair->turn,
                                .kind = ta_channel_kind(pair->channel),
                                .relayed = pair->relayed};
}

static size_t bin_of(struct ta_exchange exchange)
{
    size_t turn = (size_t)exchange.phase * TA_MAX_TURNS + exchange.turn;

    return (turn * TA_KINDS + exchange.kind) * 2 + exchange.relayed;
}

/* The nearest turn of the same phase and kind, if possible relayed alike. */
static struct bin *find_host(struct bin *bins, const struct bin *guest)
{
    const struct ta_exchange *own = &guest->exchange;
    struct bin *host = NULL;
    int least = 0;

    for (struct bin *bin = bins; bin < bins + BINS; bin++) {
        const struct ta_exchange *other = &bin->exchange;
        int distance = abs((int)other->turn - (int)own->turn) +
                       (other->relayed != own->relayed ? TA_MAX_TURNS : 0);

        if (bin != guest && bin->weight > 0 && other->phase == own->phase &&
            other->kind == own->kind && (!host || distance < least)) {
            host = bin;
            least = distance;
        }
    }
    return host;
}

static void merge_lightest(struct bin *bins)
{
    struct bin *guest = NULL;

    for (struct bin *bin = bins; bin < bins + BINS; bin++)
        if (bin->weight > 0 && (!guest || bin->weight < guest->weight) &&
            find_host(bins, bin))
            guest = bin;
    struct bin *host = guest ? find_host(bins, guest) : NULL;

    if (host) {
        host->weight += guest->weight;
        guest->weight = 0;
        guest->merged_into = host;
    }
}

static int fill_bins(const struct ta_phasing *phasing, struct bin *bins,
                     uint32_t ranks, struct ta_error *err)
{
    uint32_t used = 0;

    for (size_t i = 0; i < phasing->pairs; i++) {
        const struct ta_counted_pair *pair = &phasing->pair[i];
        struct ta_exchange exchange = exchange_of(phasing, pair);
        struct bin *bin = &bins[bin_of(exchange)];

        used += bin->weight == 0;
        bin->exchange = exchange;
        bin->weight +=
            (double)pair->count * TA_MESSAGE_WEIGHT + (double)pair->bytes;
    }
    for (; used > TA_MAX_RECORDED_EXCHANGES; used--)
        merge_lightest(bins);
    for (struct bin *bin = bins; bin < bins + BINS; bin++)
        if (bin->weight > 0 && ta_builder_init(&bin->builder, ranks, 0, err))
            return -1;
    for (size_t i = 0; i < phasing->pairs; i++) {
        const struct ta_counted_pair *pair = &phasing->pair[i];
        struct bin *bin = &bins[bin_of(exchange_of(phasing, pair))];

        while (bin->merged_into)
            bin = bin->merged_into;
        if (ta_channel_add(&bin->builder, pair->channel,
                           phasing->share[pair->share].rank, pair->peer,
                           pair->bytes, pair->count, err))
            return -1;
    }
    return 0;
}

static int finish_bin(struct bin *bin, struct ta_phases *phases,
                      struct ta_builder *total, struct ta_error *err)
{
    struct ta_traffic *traffic = ta_builder_finish(&bin->builder, err);

    if (!traffic)
        return -1;
    if (!traffic->first[traffic->ranks] && !traffic->self_bytes) {
        ta_traffic_destroy(traffic);
        return 0;
    }
    bin->exchange.traffic = traffic;
    phases->exchange[phases->exchange_count++] = bin->exchange;
    return ta_builder_add_matrix(total, traffic, 0, 1, err);
}

int ta_exchanges_list(const struct ta_phasing *phasing,
                      struct ta_profile *profile,
                      struct ta_builder totals[TA_KINDS], struct ta_error *err)
{
    struct ta_phases *phases = &profile->phases;
    struct bin *bins = ta_alloc(BINS, sizeof(*bins), err);

    phases->exchange =
        ta_alloc(TA_MAX_RECORDED_EXCHANGES, sizeof(*phases->exchange), err);
    int status = bins && phases->exchange
                     ? fill_bins(phasing, bins, profile->ranks, err)
                     : -1;

    for (struct bin *bin = bins; bins && bin < bins + BINS; bin++) {
        if (!status && bin->weight > 0)
            status = finish_bin(bin, phases, &totals[bin->exchange.kind], err);
        ta_builder_clear(&bin->builder);
    }
    free(bins);
    return status;
}
