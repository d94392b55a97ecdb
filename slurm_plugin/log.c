#include "slurm_plugin/log.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <termios.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "slurm_plugin/internals.h"

#define MAX_ANCESTORS 8

static int stream = STDERR_FILENO;

/* The number after a label in /proc/PID/FILE, or 0. */
static long proc_number(pid_t pid, const char *file, const char *label,
                        int base)
{
    struct ta_buffer text = {0};
    char path[64];

    snprintf(path, sizeof(path), "/proc/%d/%s", (int)pid, file);

    const char *at = ta_file_read(path, 65536, &text, NULL) || !text.size
                         ? NULL
                         : strstr(text.data, label);
    long number = at ? strtol(at + strlen(label), NULL, base) : 0;

    ta_buffer_clear(&text);
    return number;
}

/* The very descriptor, where the kernel and its rules on tracing allow. */
static int borrow_stderr(pid_t pid)
{
    int borrowed = -1;
#ifdef SYS_pidfd_getfd
    int process = (int)syscall(SYS_pidfd_open, pid, 0);

    if (process >= 0) {
        borrowed = (int)syscall(SYS_pidfd_getfd, process, STDERR_FILENO, 0);
        close(process);
    }
#endif
    (void)pid;
    return borrowed;
}

/* Not a file that its owner writes at an offset of its own: that would go over
 * our line, and could leave half of it among the user's results. */
static int reopen_stderr(pid_t pid)
{
    struct stat status;
    char path[64];

    snprintf(path, sizeof(path), "/proc/%d/fd/2", (int)pid);
    if (stat(path, &status) ||
        (S_ISREG(status.st_mode) &&
         !(proc_number(pid, "fdinfo/2", "flags:", 8) & O_APPEND)))
        return -1;
    return open(path, O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
}

void ta_log_past_mpirun(void)
{
    struct stat ours;
    struct stat null;
    pid_t pid = getppid();

    if (fstat(stream, &ours) || stat("/dev/null", &null) ||
        !S_ISCHR(ours.st_mode) || ours.st_rdev != null.st_rdev)
        return;

    int fd = borrow_stderr(pid);

    /* Failing mpirun's, that of the job's script will do. */
    for (int i = 0; fd < 0 && pid > 1 && i < MAX_ANCESTORS; i++) {
        fd = reopen_stderr(pid);
        pid = (pid_t)proc_number(pid, "status", "\nPPid:", 10);
    }
    if (fd >= 0)
        stream = fd;
}

void ta_log(const char *format, ...)
{
    struct termios terminal;
    char text[2048];
    va_list arguments;

    if (ta_internals_quiet())
        return;
    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);

    /* Under --pty, srun has already made the terminal raw. */
    bool raw =
        !tcgetattr(stream, &terminal) && !(terminal.c_oflag & (tcflag_t)OPOST);

    dprintf(stream, "topoaware: %s%s", text, raw ? "\r\n" : "\n");
}
