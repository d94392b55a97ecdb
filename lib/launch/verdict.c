#include "lib/launch/verdict.h"

#include <string.h>

#include "lib/cost/accept.h"
#include "lib/cost/saving.h"
#include "lib/launch/follow.h"

static struct ta_words gains_of(const struct ta_answer *answer)
{
    return ta_saving_line(&answer->before, &answer->after);
}

static const char *drawback_of(const struct ta_answer *answer)
{
    return ta_drawback_text(
        ta_saving_drawback(&answer->before, &answer->after));
}

bool ta_verdict_is_block(const struct ta_answer *answer)
{
    for (uint32_t rank = 1; rank < answer->node_of.count; rank++)
        if (answer->node_of.at[rank] < answer->node_of.at[rank - 1])
            return false;
    return true;
}

static int judge_gain(const struct ta_answer *answer, struct ta_error *why_not)
{
    enum ta_objective objective = TA_OBJECTIVE_BALANCED;

    ta_objective_parse(answer->objective, &objective, NULL);
    enum ta_merit merit = ta_accept(objective, &answer->before, &answer->after);

    if (ta_verdict_is_block(answer))
        return TA_FAIL(why_not, TA_OK, "%s",
                       ta_saving_why_none(&answer->after).text);
    if (merit & TA_MERIT_LOSS && drawback_of(answer))
        return TA_FAIL(why_not, TA_OK, "mapd's order %s: %s",
                       drawback_of(answer), gains_of(answer).text);
    if (merit & TA_MERIT_LOSS)
        return TA_FAIL(why_not, TA_OK, "mapd's order is worse: %s",
                       gains_of(answer).text);
    if (merit != TA_MERIT_GAIN)
        return TA_FAIL(why_not, TA_OK, "the gain is under %g%%: %s",
                       100 * TA_LEAST_GAIN, gains_of(answer).text);
    return 0;
}

int ta_verdict_judge(const struct ta_answer *answer, struct ta_error *why_not)
{
    if (answer->cause)
        return TA_FAIL(why_not, TA_OK, "%s", answer->refusal);

    bool named = *answer->algorithm && strcmp(answer->algorithm, "auto") != 0;

    if (!named && judge_gain(answer, why_not))
        return -1;
    if (answer->advisory)
        return TA_FAIL(why_not, TA_OK, "advisory mode; reordering gives %s",
                       gains_of(answer).text);
    return 0;
}

void ta_verdict_line(const struct ta_request *request,
                     const struct ta_answer *answer, const char *reason,
                     double seconds, struct ta_buffer *line)
{
    const char *whole_nodes_why = ta_answer_whole_nodes_why(answer, request);

    if (answer->node_of.count && *answer->profile)
        ta_buffer_printf(line, "%s: ", answer->profile);
    if (reason)
        ta_buffer_printf(line, "keeping block order: %s", reason);
    else if (ta_answer_lacks_profile(answer))
        ta_buffer_printf(line, "topology order: %s", answer->no_profile);
    else
        ta_buffer_printf(line, "%s, %.*f s", gains_of(answer).text,
                         seconds < 0.1 ? 3 : 1, seconds);
    if (!reason && drawback_of(answer))
        ta_buffer_printf(line, "; this order %s", drawback_of(answer));
    if (whole_nodes_why && answer->node_of.count &&
        !ta_answer_lacks_profile(answer))
        ta_buffer_printf(line, "; whole nodes only, as %s", whole_nodes_why);
    if (!reason && answer->follow & TA_FOLLOW_NODE_ID)
        ta_buffer_puts(line, "; " TA_NODE_ID_VARIABLE " follows");
    if (!reason && answer->follow & TA_FOLLOW_ADDRESS)
        ta_buffer_puts(line, "; c10d follows, by " TA_ADDRESS_VARIABLE);
    if (answer->cut_short)
        ta_buffer_puts(line, "; cut short by the time limit");
    for (uint32_t i = 0; i < answer->notes.count; i++)
        ta_buffer_printf(line, "; %s", answer->notes.at[i]);
    if (answer->learning && *answer->learning)
        ta_buffer_printf(line, "; %s", answer->learning);
}
