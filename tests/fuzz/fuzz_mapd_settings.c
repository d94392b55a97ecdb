#include <stdlib.h>

#include "mapd/settings.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct settings settings;
    struct ta_error err;

    if (settings_parse(&settings, (struct ta_span){(const char *)data, size},
                       "fuzz", &err))
        return 0;
    for (size_t i = 0; i < RESOURCES; i++)
        if (settings.quotas[i].per_user > settings.quotas[i].total)
            abort();
    settings_clear(&settings);
    return 0;
}
