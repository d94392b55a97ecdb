#include "mapd/worker/confine.h"

#include <errno.h>
#include <grp.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/limits.h"

#define NOBODY 65534
#define SPARE_CPU_S 60

#if defined(__x86_64__) && !defined(__ILP32__)
#define ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined(__aarch64__) && defined(__AARCH64EL__)
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#elif defined(__powerpc64__) && defined(__LITTLE_ENDIAN__)
#define ARCHITECTURE AUDIT_ARCH_PPC64LE
#endif

#ifdef ARCHITECTURE

#define LOAD(field)                                                            \
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define SKIP_UNLESS(value, count)                                              \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, count)
#define PERMIT BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
/* ENOSYS makes the C library fall back, as from clone3 to clone. */
#define DENY BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS)
#define ALLOW(call) SKIP_UNLESS(SYS_##call, 1), PERMIT

static int filter_calls(struct ta_error *err)
{
    /* clang-format off */
    struct sock_filter rules[] = {
        LOAD(arch),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, ARCHITECTURE, 1, 0),
        DENY,
        LOAD(nr),
        ALLOW(futex), ALLOW(mmap), ALLOW(munmap), ALLOW(mremap),
        ALLOW(mprotect), ALLOW(madvise), ALLOW(brk), ALLOW(clock_gettime),
        ALLOW(read), ALLOW(write), ALLOW(lseek), ALLOW(sendto),
        ALLOW(recvfrom), ALLOW(ppoll), ALLOW(fsync), ALLOW(ftruncate),
        ALLOW(close), ALLOW(getpid), ALLOW(gettid), ALLOW(getrandom),
        ALLOW(getrusage), ALLOW(sched_getaffinity), ALLOW(sched_yield),
        ALLOW(set_robust_list), ALLOW(rt_sigaction), ALLOW(rt_sigprocmask),
        ALLOW(rt_sigreturn), ALLOW(restart_syscall), ALLOW(exit),
        ALLOW(exit_group),
#ifdef SYS_poll
        ALLOW(poll),
#endif
#ifdef SYS_rseq
        ALLOW(rseq),
#endif
#ifdef SYS_send
        ALLOW(send), ALLOW(recv),
#endif
        /* abort() signals its own process. */
        SKIP_UNLESS(SYS_tgkill, 4),
        LOAD(args[0]), SKIP_UNLESS((unsigned)getpid(), 1), PERMIT, DENY,
        /* Threads, but no processes. */
        SKIP_UNLESS(SYS_clone, 3),
        LOAD(args[0]), BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, CLONE_THREAD, 0, 1),
        PERMIT,
        DENY,
    };
    /* clang-format on */
    struct sock_fprog program = {sizeof(rules) / sizeof(rules[0]), rules};

    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program))
        return TA_FAIL_SYSTEM(err, "mapd's worker cannot enter its sandbox");
    return 0;
}

#else

static int filter_calls(struct ta_error *err)
{
    return TA_FAIL(err, TA_EUNSUPPORTED,
                   "mapd's worker has no sandbox for this processor; mapd.yaml "
                   "can turn it off");
}

#endif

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
