/* Whatever reads as times can be judged, drawn and written back. */
#include <stdlib.h>

#include "lib/replay/timings.h"
#include "lib/report/report.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct ta_buffer bytes = {0};
    struct ta_timings timings = {0};
    struct ta_timings again = {0};
    struct ta_report report = {.method = "auto", .timings = &timings};

    ta_buffer_add(&bytes, data, size);
    if (ta_timings_parse(&bytes, "input", &timings, NULL) == 0) {
        struct ta_json json = {0};

        if (ta_timings_judge(&timings, NULL) ||
            ta_report_figure(&report, "replay", &bytes, NULL))
            abort();
        ta_buffer_clear(&bytes);
        ta_timings_json(&timings, &json);
        if (ta_json_print(&json, TA_JSON_ONE_LINE, &bytes, NULL) ||
            ta_timings_parse(&bytes, "output", &again, NULL) ||
            again.count != timings.count)
            abort();
    }
    ta_timings_clear(&timings);
    ta_timings_clear(&again);
    ta_buffer_clear(&bytes);
    return 0;
}
