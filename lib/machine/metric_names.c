/* Names and keys are part of the interface. */
#include "lib/machine/metric_names.h"

#include <strings.h>

#include "lib/base/buffer.h"

static const struct ta_metric_info table[TA_METRICS] = {
    [TA_METRIC_WH] = {"WH", "hop_bytes", "bytes",
                      "bytes times the links they cross", false},
    [TA_METRIC_TH] = {"TH", "hop_messages", "messages",
                      "messages times the links they cross", false},
    [TA_METRIC_MC] = {"MC", "max_congestion", "seconds",
                      "bytes over bandwidth on the busiest link", false},
    [TA_METRIC_MMC] = {"MMC", "max_message_congestion", "messages",
                       "most messages on one link", false},
    [TA_METRIC_AC] = {"AC", "average_congestion", "seconds",
                      "mean bytes over bandwidth of the links in use", false},
    [TA_METRIC_AMC] = {"AMC", "average_message_congestion", "messages",
                       "mean messages on the links in use", false},
    [TA_METRIC_ICV] = {"ICV", "internode_bytes", "bytes", "bytes between nodes",
                       false},
    [TA_METRIC_ICM] = {"ICM", "internode_messages", "messages",
                       "messages between nodes", false},
    [TA_METRIC_MNRV] = {"MNRV", "max_node_received_bytes", "bytes",
                        "most bytes into one node", false},
    [TA_METRIC_MNRM] = {"MNRM", "max_node_received_messages", "messages",
                        "most messages into one node", false},
    [TA_METRIC_TV] = {"TV", "total_bytes", "bytes", "bytes between ranks",
                      true},
    [TA_METRIC_TM] = {"TM", "total_messages", "messages",
                      "messages between ranks", true},
    [TA_METRIC_MSV] = {"MSV", "max_rank_sent_bytes", "bytes",
                       "most bytes from one rank", true},
    [TA_METRIC_MSM] = {"MSM", "max_rank_sent_messages", "messages",
                       "most messages from one rank", true},
    [TA_METRIC_FWH] = {"FWH", "fabric_hop_bytes", "bytes",
                       "WH without the nodes' own links", false},
    [TA_METRIC_FMC] = {"FMC", "max_fabric_congestion", "seconds",
                       "MC without the nodes' own links", false},
    [TA_METRIC_FMMC] = {"FMMC", "max_fabric_message_congestion", "messages",
                        "MMC without the nodes' own links", false},
    [TA_METRIC_BOB] = {"BOB", "bytes_over_bandwidth", "seconds",
                       "each pair's bytes over its bandwidth, summed", false},
};

const struct ta_metric_info *ta_metric_info(enum ta_metric metric)
{
    return &table[metric];
}

int ta_metric_parse(const char *text, enum ta_metric *metric,
                    struct ta_error *err)
{
    struct ta_buffer known = {0};

    for (enum ta_metric m = 0; m < TA_METRICS; m++) {
        if (!strcasecmp(text, table[m].name) ||
            !strcasecmp(text, table[m].key)) {
            *metric = m;
            return 0;
        }
    }
    /* Readers try every word of a file, and want no message. */
    if (!err)
        return -1;
    for (enum ta_metric m = 0; m < TA_METRICS; m++)
        ta_buffer_printf(&known, "%s%s", m ? ", " : "", table[m].name);
    if (!ta_buffer_check(&known, err))
        ta_error_set(err, TA_EINPUT, "no metric is named '%.60s'; choose %s",
                     text, known.data);
    ta_buffer_clear(&known);
    return -1;
}
