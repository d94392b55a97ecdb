#include "lib/profile/combine.h"

#include <string.h>

#include "lib/profile/combine_phases.h"
#include "lib/profile/pinning.h"

static int count_ranks(const struct ta_part *parts, size_t count,
                       enum ta_combination how, uint32_t *ranks,
                       struct ta_error *err)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t own = parts[i].profile->ranks;

        if (!own)
            return TA_FAIL(err, TA_EINPUT,
                           "%s: this pattern needs a rank count to be combined",
                           parts[i].name);
        if (how == TA_COMBINE_SUM && i && own != *ranks)
            return TA_FAIL(err, TA_EINPUT,
                           "%s has %u ranks and %s has %u; they cannot be "
                           "added up, only placed side by side",
                           parts[0].name, *ranks, parts[i].name, own);
        *ranks = how == TA_COMBINE_SUM ? own : *ranks + own;
        if (*ranks > TA_MAX_RANKS)
            return TA_FAIL(err, TA_ELIMIT, "more than the limit of %d ranks",
                           TA_MAX_RANKS);
    }
    return 0;
}

static int add_kind(struct ta_kind_traffic *sum, struct ta_builder *builder,
                    const struct ta_kind_traffic *kind, uint32_t offset,
                    double weight, struct ta_error *err)
{
    weight *= kind->weight;
    for (unsigned bin = 0; bin < TA_SIZE_BINS; bin++) {
        uint64_t count = ta_builder_weigh(kind->sizes[bin], weight);

        sum->sizes[bin] = count > TA_MAX_TOTAL - sum->sizes[bin]
                              ? TA_MAX_TOTAL
                              : sum->sizes[bin] + count;
    }
    return ta_builder_add_matrix(builder, kind->matrix, offset, weight, err);
}

static int combine_kind(struct ta_profile *whole, enum ta_kind k,
                        const struct ta_part *parts, size_t count,
                        enum ta_combination how, struct ta_error *err)
{
    struct ta_builder builder = {0};
    uint32_t offset = 0;

    for (size_t i = 0; i < count; i++) {
        const struct ta_kind_traffic *kind = &parts[i].profile->kind[k];

        if (kind->matrix &&
            ((!builder.matrix &&
              ta_builder_init(&builder, whole->ranks, 0, err)) ||
             add_kind(&whole->kind[k], &builder, kind, offset, parts[i].weight,
                      err))) {
            ta_builder_clear(&builder);
            ta_error_prefix(err, "%s", parts[i].name);
            return -1;
        }
        offset += how == TA_COMBINE_SUM ? 0 : parts[i].profile->ranks;
    }
    if (!builder.matrix)
        return 0;
    whole->kind[k].matrix = ta_builder_finish(&builder, err);
    return whole->kind[k].matrix ? 0 : -1;
}

struct ta_profile *ta_profile_combine(const struct ta_part *parts, size_t count,
                                      enum ta_combination how,
                                      struct ta_error *err)
{
    uint32_t ranks = 0;
    uint32_t offset = 0;

    if (count_ranks(parts, count, how, &ranks, err))
        return NULL;
    struct ta_profile *whole = ta_profile_create(ranks, err);
    int status = whole ? 0 : -1;

    for (unsigned k = 0; !status && k < TA_KINDS; k++)
        status = combine_kind(whole, k, parts, count, how, err);
    if (!status)
        status = ta_combine_phases(whole, parts, count, how, err);
    for (size_t i = 0; !status && i < count; i++) {
        if (how == TA_COMBINE_SUM && parts[i].profile->gpus && !whole->gpus) {
            whole->gpus = parts[i].profile->gpus;
            whole->together = parts[i].profile->together;
        }
        whole->about.partial |= parts[i].profile->about.partial;
        if (!*whole->about.mpi_library)
            memcpy(whole->about.mpi_library,
                   parts[i].profile->about.mpi_library, TA_MPI_LIBRARY_BYTES);
        status = ta_profile_pin_like(whole, parts[i].profile, offset, err);
        offset += how == TA_COMBINE_SUM ? 0 : parts[i].profile->ranks;
    }
    if (!status)
        return whole;
    ta_profile_destroy(whole);
    return NULL;
}
