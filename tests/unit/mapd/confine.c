#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/parallel.h"
#include "lib/text/text.h"
#include "mapd/worker/confine.h"
#include "tests/unit/runner.h"

static int note_thread(void *context, size_t index, struct ta_error *err)
{
    (void)err;
    ((bool *)context)[index] = true;
    return 0;
}

/* The number of the first rule that does not hold, or 0. */
static int try_things(void)
{
    struct task task = {.threads = 2, .memory_bytes = 1 << 28, .sandbox = true};
    pid_t parent = getppid();
    bool ran[2] = {false, false};
    struct ta_buffer text = {0};

    if (confine(&task, NULL))
        return 1;
    if (ta_parallel_for(2, 2, note_thread, ran, NULL) || !ran[0] || !ran[1])
        return 2;
    if (open("/dev/null", O_RDONLY) >= 0 || errno != ENOSYS)
        return 3;
    if (socket(AF_UNIX, SOCK_STREAM, 0) >= 0 || errno != ENOSYS)
        return 4;
    if (kill(parent, 0) == 0 || errno != ENOSYS)
        return 5;
    if (fork() >= 0)
        return 6;
    if (syscall(SYS_tgkill, parent, parent, 0) == 0 || errno != ENOSYS ||
        syscall(SYS_tgkill, getpid(), syscall(SYS_gettid), 0))
        return 7;
    ta_buffer_add(&text, "\377\376a\0", 4);
    return ta_text_decode(&text, "f", 4, NULL) || *text.data != 'a' ? 8 : 0;
}

START_TEST(a_confined_worker_can_compute_and_nothing_else)
{
    pid_t pid = fork();
    int status;

    if (pid == 0)
        _exit(try_things());
    ck_assert_int_eq(waitpid(pid, &status, 0), pid);
    ck_assert(WIFEXITED(status));
    ck_assert_int_eq(WEXITSTATUS(status), 0);
}
END_TEST

/* Sanitizers and valgrind need the very calls that the sandbox forbids. */
__attribute__((constructor)) static void add_confine(void)
{
    const char *preloaded = getenv("LD_PRELOAD");

    if (!CONFINE_SANITIZED && !(preloaded && strstr(preloaded, "vgpreload")))
        add_tests("confine",
                  (const unit_test[]){
                      a_confined_worker_can_compute_and_nothing_else, NULL});
}
