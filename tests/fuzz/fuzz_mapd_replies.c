/* What mapd reads from its workers and its cache, and clients from mapd. */
#include <stdlib.h>
#include <string.h>

#include "lib/protocol/status.h"
#include "mapd/checksum.h"
#include "mapd/task.h"
#include "tests/fuzz/fuzz.h"

/* An answer that was read must read the same once it is written again. */
static void pass_on(const struct ta_answer *answer)
{
    struct ta_buffer first = {0};
    struct ta_buffer second = {0};
    struct ta_answer again;

    ta_answer_encode(&first, answer);
    if (ta_answer_decode(first.data + TA_FRAME_HEADER_BYTES,
                         first.size - TA_FRAME_HEADER_BYTES, &again, NULL))
        abort();
    ta_answer_encode(&second, &again);
    if (first.size != second.size ||
        memcmp(first.data, second.data, first.size) != 0)
        abort();
    ta_answer_clear(&again);
    ta_buffer_clear(&first);
    ta_buffer_clear(&second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct ta_answer answer;
    struct ta_status status;
    struct survey survey;

    /* The fuzzer can learn a true checksum, but none suits two keys. */
    if (checksum_matches(&(struct ta_hash){0}, data, size) &&
        checksum_matches(&(struct ta_hash){{1}}, data, size))
        abort();
    if (ta_answer_decode(data, size, &answer, NULL) == 0)
        pass_on(&answer);
    ta_answer_clear(&answer);
    ta_status_decode(data, size, &status, NULL);
    ta_status_clear(&status);
    survey_decode(data, size, &survey, NULL);
    free(survey.storage);
    return 0;
}
