/* false_mapd SOCKET FAULT: answer one request for four ranks on two nodes
 * wrongly, as a broken mapd might. */
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/protocol/message.h"

static int accept_one(const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int listener = socket(AF_UNIX, SOCK_STREAM, 0);

    snprintf(address.sun_path, sizeof(address.sun_path), "%s", path);
    umask(0);
    if (bind(listener, (struct sockaddr *)&address, sizeof(address)) ||
        listen(listener, 1))
        return -1;

    int client = accept(listener, NULL, NULL);

    unlink(path);
    return client;
}

static void write_reply(const char *fault, struct ta_buffer *reply)
{
    uint32_t node_of[] = {0, 1, 0, 1};
    struct ta_answer answer = {
        .node_of = {node_of, 4},
        .before = {.hop_bytes = 100, .max_congestion = 100},
        .after = {.hop_bytes = 50, .max_congestion = 50},
        .algorithm = "auto",
        .objective = "balanced",
    };

    if (strcmp(fault, "noise") == 0)
        ta_buffer_puts(reply, "HTTP/1.1 400 Bad Request\r\n\r\n");
    if (strcmp(fault, "counts") == 0)
        node_of[1] = 0;
    if (strcmp(fault, "node") == 0)
        node_of[1] = 2;
    if (strcmp(fault, "ranks") == 0)
        answer.node_of.count = 3;
    if (strcmp(fault, "worse") == 0)
        answer.after.max_congestion = 150;
    if (strcmp(fault, "slight") == 0)
        answer.after = (struct ta_score){.hop_bytes = 99, .max_congestion = 99};
    if (strcmp(fault, "short") == 0) {
        node_of[2] = 1;
        node_of[3] = 0;
        answer.cut_short = true;
    }
    if (strcmp(fault, "risky") == 0)
        answer.after.forecast = (struct ta_forecast){
            .priced = true, .long_run_ratio = 0.5, .worst_ratio = 2};
    ta_answer_encode(reply, &answer);
    if (strcmp(fault, "old") == 0)
        ta_frames_set_version(reply, 1);
    if (strcmp(fault, "cut") == 0)
        ta_buffer_truncate(reply, reply->size / 2);
}

int main(int argc, char **argv)
{
    struct ta_buffer bytes = {0};
    struct ta_frame frame;
    int client = argc == 3 ? accept_one(argv[1]) : -1;

    if (client < 0 || ta_frame_receive(client, TA_FRAME_BIT(TA_FRAME_REQUEST),
                                       TA_NO_DEADLINE, &frame, &bytes, NULL))
        return 1;
    ta_buffer_clear(&bytes);
    write_reply(argv[2], &bytes);

    int status =
        ta_frame_send(client, bytes.data, bytes.size, TA_NO_DEADLINE, NULL);

    ta_buffer_clear(&bytes);
    return status != 0;
}
