#include "lib/text/number.h"

#include <inttypes.h>

#include "lib/base/span.h"

int ta_number_whole(const char *what, const char *text, uint64_t min,
                    uint64_t max, uint64_t *value, struct ta_error *err)
{
    uint64_t number;

    if (!max)
        max = UINT64_MAX;
    if (!ta_span_u64(ta_span_of(text), &number) || number < min || number > max)
        return TA_FAIL(err, TA_EINPUT,
                       "%s must be a whole number from %" PRIu64 " to %" PRIu64
                       ", not '%.60s'",
                       what, min, max, text);
    *value = number;
    return 0;
}

int ta_number_real(const char *what, const char *text, double min, double max,
                   double *value, struct ta_error *err)
{
    double number;

    if (ta_span_double(ta_span_of(text), &number) && number >= min &&
        (max == 0 || number <= max)) {
        *value = number;
        return 0;
    }
    if (max == 0)
        return TA_FAIL(err, TA_EINPUT,
                       "%s must be a number of at least %g, not '%.60s'", what,
                       min, text);
    return TA_FAIL(err, TA_EINPUT,
                   "%s must be a number from %g to %g, not '%.60s'", what, min,
                   max, text);
}
