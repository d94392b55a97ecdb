/* A client that knows no protocol: raw SOCKET COUNT opens COUNT connections,
 * sends standard input on each, and prints the refusal that each gets. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/base/file.h"
#include "lib/base/limits.h"
#include "lib/protocol/client.h"
#include "lib/text/number.h"
#include "tools/common/cli.h"

static void print_reply(int fd)
{
    struct ta_buffer body = {0};
    struct ta_answer answer = {0};
    struct ta_frame frame;
    struct ta_error err;

    if (ta_frame_receive(fd, TA_FRAME_BIT(TA_FRAME_ANSWER), TA_NO_DEADLINE,
                         &frame, &body, &err) ||
        ta_answer_decode(body.data, body.size, &answer, &err))
        puts(err.message);
    else
        printf("%s: %s\n", ta_cause_name(answer.cause), answer.refusal);
    ta_answer_clear(&answer);
    ta_buffer_clear(&body);
}

int main(int argc, char **argv)
{
    struct ta_buffer bytes = {0};
    struct ta_error err;
    uint64_t count;
    size_t open = 0;

    if (argc != 3 || ta_number_whole("COUNT", argv[2], 1, 1000, &count, &err))
        return cli_usage("raw SOCKET COUNT");
    int *fds = ta_alloc(count, sizeof(*fds), &err);
    bool failed = !fds || ta_file_read_fd(STDIN_FILENO, "input",
                                          TA_MAX_MESSAGE_BYTES, &bytes, &err);

    while (!failed && open < count) {
        fds[open] = ta_client_connect(argv[1], NULL, TA_NO_DEADLINE, &err);
        failed = fds[open] < 0;
        if (!failed)
            ta_frame_send(fds[open++], bytes.data, bytes.size, TA_NO_DEADLINE,
                          NULL);
    }
    for (size_t i = 0; !failed && i < open; i++)
        print_reply(fds[i]);
    free(fds);
    ta_buffer_clear(&bytes);
    return failed ? cli_fail(&err) : CLI_OK;
}
