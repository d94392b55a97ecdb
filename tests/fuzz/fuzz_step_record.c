#include <stdlib.h>

#include "lib/history/steps.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct ta_step_record record;

    if (ta_step_record_parse(data, size, &record, NULL))
        return 0;
    for (uint32_t r = 0;
         record.verdict.applied && r < record.answer.node_of.count; r++)
        if (record.answer.node_of.at[r] >= record.request.counts.count)
            abort();
    ta_step_record_clear(&record);
    return 0;
}
