#include "lib/mapping/settings.h"

#include <math.h>
#include <string.h>

#include "lib/base/buffer.h"
#include "lib/base/span.h"

static int refuse_key(struct ta_span key, const struct ta_setting *settings,
                      size_t count, struct ta_error *err)
{
    struct ta_buffer known = {0};

    for (size_t i = 0; i < count; i++)
        ta_buffer_printf(&known, "%s%s", i ? ", " : "", settings[i].key);
    if (!ta_buffer_check(&known, err))
        ta_error_set(err, TA_EINPUT, "no setting is named '%.*s'; it takes %s",
                     TA_SPAN_ARGS(key), count ? known.data : "none");
    ta_buffer_clear(&known);
    return -1;
}

static int read_value(const struct ta_setting *setting, struct ta_span text,
                      struct ta_error *err)
{
    double value;

    if (!ta_span_double(text, &value) || value < setting->least ||
        value > setting->most || (setting->whole && value != floor(value)))
        return TA_FAIL(err, TA_EINPUT,
                       "setting %s is '%.*s'; expected a %snumber from %.10g "
                       "to %.10g",
                       setting->key, TA_SPAN_ARGS(text),
                       setting->whole ? "whole " : "", setting->least,
                       setting->most);
    *setting->value = value;
    return 0;
}

static int read_pair(struct ta_span pair, const struct ta_setting *settings,
                     size_t count, struct ta_error *err)
{
    const char *equals = memchr(pair.at, '=', pair.size);
    struct ta_span key = {pair.at,
                          equals ? (size_t)(equals - pair.at) : pair.size};
    size_t skip = key.size + (equals != NULL);
    struct ta_span value = {pair.at + skip, pair.size - skip};

    for (size_t i = 0; i < count; i++)
        if (ta_span_is(key, settings[i].key))
            return read_value(&settings[i], value, err);
    return refuse_key(key, settings, count, err);
}

int ta_settings_read(const struct ta_map_options *options,
                     const struct ta_setting *settings, size_t count,
                     struct ta_error *err)
{
    struct ta_span rest =
        ta_span_of(options->settings ? options->settings : "");
    struct ta_span pair;

    while (ta_span_word(&rest, ",", &pair)) {
        if (read_pair(pair, settings, count, err)) {
            ta_error_prefix(err, "algorithm %s", options->algorithm);
            return -1;
        }
    }
    return 0;
}
