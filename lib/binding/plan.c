#include "lib/binding/plan.h"

#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/names.h"
#include "lib/base/sort.h"

#define VERSION "1"

static int number_order(const uint32_t *ranks, const uint32_t *loads,
                        uint32_t count, struct ta_names *orders,
                        uint32_t *number, struct ta_error *err)
{
    uint64_t *pairs = ta_alloc(count, sizeof(*pairs), err);
    struct ta_buffer text = {0};

    if (!pairs)
        return -1;
    for (uint32_t place = 0; place < count; place++)
        pairs[place] = (uint64_t)ranks[place] << 32 | place;
    ta_sort_u64(pairs, count);
    for (uint32_t i = 0; i < count; i++) {
        ta_buffer_printf(&text, "%s%u", i ? "," : "", (uint32_t)pairs[i]);
        for (unsigned k = 0; loads && k < TA_LOADS_EACH; k++)
            ta_buffer_printf(&text, ":%u",
                             loads[(pairs[i] >> 32) * TA_LOADS_EACH + k]);
    }
    int status = ta_buffer_check(&text, err) ||
                 ta_names_add(orders, text.data, text.size, number, err);

    ta_buffer_clear(&text);
    free(pairs);
    return status ? -1 : 0;
}

int ta_binding_plan_write(const uint32_t *by_locality, const uint32_t *loads,
                          const uint32_t *counts, uint32_t nodes,
                          struct ta_buffer *out, struct ta_error *err)
{
    struct ta_names *orders = ta_names_create(err);
    int status = orders ? 0 : -1;

    ta_buffer_puts(out, VERSION);
    for (uint32_t node = 0; !status && node < nodes; node++) {
        uint32_t number = 0;

        status = number_order(by_locality, loads, counts[node], orders, &number,
                              err);
        ta_buffer_printf(out, "%c%u", node ? ',' : ';', number);
        by_locality += counts[node];
    }
    for (uint32_t i = 0; !status && i < ta_names_count(orders); i++)
        ta_buffer_printf(out, ";%s", ta_names_get(orders, i));
    ta_names_destroy(orders);
    return status ? -1 : ta_buffer_check(out, err);
}

/* Take words off rest, up to the one with this index. */
static bool take_word(struct ta_span *rest, const char *separator,
                      uint64_t index, struct ta_span *word)
{
    while (ta_span_word(rest, separator, word))
        if (index-- == 0)
            return true;
    return false;
}

static bool take_number(struct ta_span *rest, uint64_t index, uint64_t *number)
{
    struct ta_span word;

    return take_word(rest, ",", index, &word) && ta_span_u64(word, number);
}

static bool take_task(struct ta_span *rest, uint64_t *place, uint32_t *loads)
{
    struct ta_span task;
    struct ta_span word;

    if (!ta_span_word(rest, ",", &task) || !ta_span_word(&task, ":", &word) ||
        !ta_span_u64(word, place))
        return false;
    for (unsigned k = 0; k < TA_LOADS_EACH; k++) {
        uint64_t load = 0;

        if (ta_span_word(&task, ":", &word) &&
            (!ta_span_u64(word, &load) || load > UINT32_MAX))
            return false;
        loads[k] = (uint32_t)load;
    }
    return !task.size;
}

int ta_binding_plan_read(struct ta_span plan, uint32_t node, uint32_t tasks,
                         uint32_t *place, uint32_t *loads, struct ta_error *err)
{
    bool *taken = ta_alloc(tasks, sizeof(*taken), err);
    struct ta_span list;
    uint64_t number;

    if (!taken)
        return -1;
    bool sound = take_word(&plan, ";", 0, &list) && ta_span_is(list, VERSION) &&
                 take_word(&plan, ";", 0, &list) &&
                 take_number(&list, node, &number) &&
                 take_word(&plan, ";", number, &list);

    for (uint32_t t = 0; sound && t < tasks; t++) {
        sound = take_task(&list, &number, loads + (size_t)t * TA_LOADS_EACH) &&
                number < tasks && !taken[number];
        if (sound) {
            taken[number] = true;
            place[t] = (uint32_t)number;
        }
    }
    free(taken);
    if (!sound || list.size)
        return TA_FAIL(err, TA_EINPUT,
                       "the order from srun does not fit this node's %u tasks",
                       tasks);
    return 0;
}
