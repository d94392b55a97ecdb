#include "mapd/worker/confine.h"

#include <errno.h>
#include <grp.h>
#include <iconv.h>
#include <sched.h>
#include <seccomp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "lib/base/limits.h"

#define NOBODY 65534
#define SPARE_CPU_S 60

/* ENOSYS makes the C library fall back, as from clone3 to clone. */
#define DENY SCMP_ACT_ERRNO(ENOSYS)

static int add_rules(scmp_filter_ctx filter)
{
    /* clang-format off */
    static const char *const calls[] = {
        "futex", "mmap", "munmap", "mremap", "mprotect", "madvise", "brk",
        "clock_gettime", "read", "write", "lseek", "send", "sendto", "recv",
        "recvfrom", "poll", "ppoll", "fsync", "ftruncate", "close", "getpid",
        "gettid", "getrandom", "getrusage", "sched_getaffinity", "sched_yield",
        "set_robust_list", "rseq", "rt_sigaction", "rt_sigprocmask",
        "rt_sigreturn", "restart_syscall", "exit", "exit_group"};
    /* clang-format on */
    int status = seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, DENY);

    for (size_t i = 0; !status && i < TA_COUNT(calls); i++)
        status = seccomp_rule_add(filter, SCMP_ACT_ALLOW,
                                  seccomp_syscall_resolve_name(calls[i]), 0);
    /* abort() signals its own process. */
    if (!status)
        status =
            seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(tgkill), 1,
                             SCMP_A0(SCMP_CMP_EQ, (scmp_datum_t)getpid(), 0));
    /* Threads, but no processes. */
    if (!status)
        status = seccomp_rule_add(
            filter, SCMP_ACT_ALLOW, SCMP_SYS(clone), 1,
            SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD));
    return status;
}

static int filter_calls(struct ta_error *err)
{
    uint32_t arch = seccomp_arch_native();

    /* Others need more calls, or have clone's arguments in another order. */
    if (arch != SCMP_ARCH_X86_64 && arch != SCMP_ARCH_AARCH64 &&
        arch != SCMP_ARCH_PPC64LE)
        return TA_FAIL(
            err, TA_EUNSUPPORTED,
            "mapd's worker has no sandbox for this processor; mapd.yaml "
            "can turn it off");
    /* This loads a module that ta_text_decode() could not open later. */
    (void)iconv_open("UTF-8", "UTF-16");
    scmp_filter_ctx filter = seccomp_init(DENY);
    int status = filter ? add_rules(filter) : -ENOMEM;

    if (!status)
        status = seccomp_load(filter);
    seccomp_release(filter);
    errno = -status;
    return status
               ? TA_FAIL_SYSTEM(err, "mapd's worker cannot enter its sandbox")
               : 0;
}

/* A limit that is lower already stays. */
static void lower_limit(int resource, rlim_t value)
{
    struct rlimit limit;

    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur < value)
        value = limit.rlim_cur;
    setrlimit(resource, &(struct rlimit){value, value});
}

/* In a user namespace with one uid, there is nobody else to become. */
static int stop_being_root(struct ta_error *err)
{
    pid_t parent = getppid();

    if (geteuid() != 0)
        return 0;
    setgroups(0, NULL);
    if ((setgid(NOBODY) || setuid(NOBODY)) && errno != EINVAL && errno != EPERM)
        return TA_FAIL_SYSTEM(err, "mapd's worker cannot stop being root");
    /* A change of uid clears the signal. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent)
        return TA_FAIL(err, TA_ESYSTEM, "mapd has gone");
    return 0;
}

int confine(const struct task *task, struct ta_error *err)
{
    double left_s = fmax(task->deadline_s - ta_clock_now_s(), 0);

    /* A cache file that grows too large is then only a failed write. */
    signal(SIGXFSZ, SIG_IGN);
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_FSIZE, TA_MAX_FILE_BYTES);
    lower_limit(RLIMIT_CPU, (rlim_t)(left_s + SPARE_CPU_S) * task->threads);
    if (CONFINE_SANITIZED)
        return 0;
    lower_limit(RLIMIT_DATA, task->memory_bytes);
    if (stop_being_root(err))
        return -1;
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
        return TA_FAIL_SYSTEM(err, "mapd's worker cannot give up new rights");
    return task->sandbox ? filter_calls(err) : 0;
}
