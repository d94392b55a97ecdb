#include "tools/topoaware/trial_input.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define MAX_KEPT_BYTES 268435456

void trial_input_init(struct trial_input *input)
{
    *input = (struct trial_input){.start = lseek(STDIN_FILENO, 0, SEEK_CUR),
                                  .to_run = -1};
    if (input->start >= 0 && !isatty(STDIN_FILENO))
        input->kind = INPUT_FILE;
    else if (input->start < 0 && errno == EBADF)
        open("/dev/null", O_RDONLY); /* so that no other file becomes 0 */
    else if (!isatty(STDIN_FILENO))
        input->kind = INPUT_PIPE;
}

static void hang_up(struct trial_input *input)
{
    if (input->to_run >= 0)
        close(input->to_run);
    input->to_run = -1;
}

void trial_input_clear(struct trial_input *input)
{
    hang_up(input);
    ta_buffer_clear(&input->kept);
}

int trial_input_open(struct trial_input *input, struct ta_error *err)
{
    int ends[2] = {-1, -1};

    hang_up(input);
    input->sent = 0;
    if (input->kind == INPUT_NONE)
        ends[0] = open("/dev/null", O_RDONLY | O_CLOEXEC);
    else if (input->kind == INPUT_FILE &&
             lseek(STDIN_FILENO, input->start, SEEK_SET) >= 0)
        ends[0] = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    else if (input->kind == INPUT_PIPE && !pipe2(ends, O_CLOEXEC))
        fcntl(ends[1], F_SETFL, O_NONBLOCK);
    input->to_run = ends[1];
    return ends[0] < 0 ? TA_FAIL_SYSTEM(err, "standard input") : ends[0];
}

struct pollfd trial_input_wait(struct trial_input *input)
{
    if (input->sent < input->kept.size)
        return (struct pollfd){input->to_run, POLLOUT, 0};
    if (input->ended)
        hang_up(input);
    return (struct pollfd){input->to_run < 0 ? -1 : STDIN_FILENO, POLLIN, 0};
}

int trial_input_feed(struct trial_input *input, struct ta_error *err)
{
    struct ta_buffer *kept = &input->kept;
    char chunk[65536];
    ssize_t size;

    if (input->sent < kept->size) {
        size = write(input->to_run, kept->data + input->sent,
                     kept->size - input->sent);
        if (size >= 0)
            input->sent += (size_t)size;
        else if (errno != EAGAIN)
            hang_up(input);
        return 0;
    }
    size = read(STDIN_FILENO, chunk, sizeof(chunk));
    if (size < 0)
        return errno == EAGAIN ? 0 : TA_FAIL_SYSTEM(err, "standard input");
    if (kept->size + (size_t)size > MAX_KEPT_BYTES)
        return TA_FAIL(err, TA_ELIMIT,
                       "standard input brings more than the %d bytes that can "
                       "be kept for the next run; redirect it from a file",
                       MAX_KEPT_BYTES);
    input->ended = size == 0;
    ta_buffer_add(kept, chunk, (size_t)size);
    return ta_buffer_check(kept, err);
}
