#include "lib/launch/trial.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/file.h"

enum ta_trial_role ta_trial_role(void)
{
    const char *value = getenv(TA_TRIAL_VARIABLE);

    return value &&
                   (*value == TA_ROLE_UNTIMED || *value == TA_ROLE_REORDERED ||
                    *value == TA_ROLE_BLOCK) &&
                   value[1] == '/'
               ? (enum ta_trial_role)value[0]
               : TA_ROLE_NONE;
}

bool ta_trial_is_timed(void)
{
    return ta_trial_role() != TA_ROLE_NONE &&
           ta_trial_role() != TA_ROLE_UNTIMED;
}

int ta_trial_allows(struct ta_error *why_not)
{
    if (ta_trial_role() == TA_ROLE_BLOCK)
        return TA_FAIL(why_not, TA_OK,
                       "a trial timed it against the new order");
    return 0;
}

void ta_trial_report(const struct ta_request *request,
                     const struct ta_answer *answer,
                     const struct ta_verdict *verdict)
{
    const char *value = getenv(TA_TRIAL_VARIABLE);
    struct ta_buffer record = {0};
    struct ta_buffer out = {0};

    if (!value || ta_trial_role() == TA_ROLE_NONE)
        return;
    int fd = open(value + 1, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY);

    ta_step_record_encode(
        &record, &(struct ta_step_record){*request, *answer, *verdict});
    ta_wire_put_double(&out, ta_clock_now_s());
    ta_wire_put_u64(&out, record.size);
    ta_buffer_add(&out, record.data, record.size);
    if (fd >= 0 && !record.failed && !out.failed)
        ta_file_write_all(fd, out.data, out.size);
    if (fd >= 0)
        close(fd);
    unsetenv(TA_TRIAL_VARIABLE);
    ta_buffer_clear(&record);
    ta_buffer_clear(&out);
}

int ta_trial_take(struct ta_wire *in, struct ta_step_record *record,
                  double *start_s, struct ta_error *err)
{
    *start_s = ta_wire_double(in);
    uint64_t size = ta_wire_u64(in);
    const void *bytes = ta_wire_bytes(in, size);

    if (in->failed)
        return TA_FAIL(err, TA_EINPUT, "the launch's report is cut short");
    return ta_step_record_parse(bytes, size, record, err);
}
