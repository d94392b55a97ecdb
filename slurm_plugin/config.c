#include "slurm_plugin/config.h"

#include <string.h>

#include "lib/base/span.h"
#include "lib/launch/ask.h"
#include "lib/protocol/message.h"
#include "slurm_plugin/internals.h"

static int read_switch(const char *text, bool *value, struct ta_error *err)
{
    struct ta_span word = ta_span_of(text);

    if (!ta_span_is(word, "yes") && !ta_span_is(word, "no"))
        return TA_FAIL(err, TA_EINPUT, "expected yes or no");
    *value = ta_span_is(word, "yes");
    return 0;
}

static int read_cray_mode(const char *text, enum ta_cray_mode *mode,
                          struct ta_error *err)
{
    bool always = false;

    if (ta_span_is(ta_span_of(text), "auto"))
        *mode = TA_CRAY_AUTO;
    else if (read_switch(text, &always, NULL) == 0)
        *mode = always ? TA_CRAY_YES : TA_CRAY_NO;
    else
        return TA_FAIL(err, TA_EINPUT, "expected auto, yes or no");
    return 0;
}

static int read_setting(struct ta_config *config, const char *word,
                        struct ta_error *err)
{
    struct ta_span name = {word, strcspn(word, "=")};

    if (!word[name.size] || !word[name.size + 1])
        return TA_FAIL(err, TA_EINPUT, "expected NAME=VALUE");

    const char *value = word + name.size + 1;

    if (ta_span_is(name, "socket"))
        config->socket = value;
    else if (ta_span_is(name, "daemon_user"))
        config->daemon_user = value;
    else if (ta_span_is(name, "releases"))
        config->releases = value;
    else if (ta_span_is(name, "hwloc_xml"))
        config->hwloc_xml = value;
    else if (ta_span_is(name, "time_limit"))
        return ta_time_limit_parse(value, &config->time_limit_s, err);
    else if (ta_span_is(name, "hook"))
        return read_switch(value, &config->hook, err);
    else if (ta_span_is(name, "long_pmix_map"))
        return read_switch(value, &config->long_pmix_map, err);
    else if (ta_span_is(name, "advisory"))
        return read_switch(value, &config->advisory, err);
    else if (ta_span_is(name, "learn"))
        return read_switch(value, &config->learn, err);
    else if (ta_span_is(name, "bind"))
        return read_switch(value, &config->bind, err);
    else if (ta_span_is(name, "cray_mpich"))
        return read_cray_mode(value, &config->cray_mpich, err);
    else
        return TA_FAIL(err, TA_EINPUT, "no such setting");
    return 0;
}

void ta_config_read(struct ta_config *config, int count, char *const *words)
{
    *config = (struct ta_config){
        .socket = TA_DEFAULT_SOCKET,
        .daemon_user = TA_DEFAULT_DAEMON_USER,
        .releases = TA_KNOWN_RELEASES,
        .time_limit_s = TA_DEFAULT_TIME_LIMIT_S,
        .hook = true,
        .bind = true,
        .learn = true,
    };
    for (int i = 0; i < count; i++) {
        struct ta_error err;

        if (read_setting(config, words[i], &err) && !config->fault.code) {
            ta_error_prefix(&err, "plugstack.conf: %.80s", words[i]);
            config->fault = err;
        }
    }
}

bool ta_config_trusts(const struct ta_config *config, const char *release)
{
    struct ta_span rest = ta_span_of(config->releases);
    struct ta_span word;

    while (ta_span_word(&rest, ",", &word))
        if (ta_span_is(word, release))
            return true;
    return false;
}
