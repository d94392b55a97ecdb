#include "config.h"

#include "mapd/server.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "lib/base/alloc.h"
#include "lib/base/clock.h"
#include "mapd/background.h"
#include "mapd/client.h"
#include "mapd/log.h"

/* So that a flood of connections leaves time for those already open. */
#define ACCEPTS_A_TURN 64
#define QUIET_BEFORE_SYNC_S 5.0

static int catch_signals(struct server *server, struct ta_error *err)
{
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, SIGTERM);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGHUP);
    sigaddset(&set, SIGCHLD);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    if (sigprocmask(SIG_BLOCK, &set, NULL) == 0)
        server->signals = signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
    return server->signals < 0 ? TA_FAIL_SYSTEM(err, "cannot catch signals")
                               : 0;
}

/* Quotas that the descriptors cannot cover would let one user take them all,
 * so those of connections and of the queue shrink to fit. */
static void fit_descriptors(struct settings *settings)
{
    struct quota *connections = &settings->quotas[RESOURCE_CONNECTIONS];
    struct quota *queue = &settings->quotas[RESOURCE_QUEUE];
    uint64_t spare = 32 + 3 * settings->quotas[RESOURCE_WORKERS].total;
    uint64_t wanted = connections->total + 2 * queue->total;
    struct rlimit limit;

    if (getrlimit(RLIMIT_NOFILE, &limit))
        return;
    if (limit.rlim_cur < wanted + spare) {
        limit.rlim_cur =
            limit.rlim_max < wanted + spare ? limit.rlim_max : wanted + spare;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
    if (limit.rlim_cur >= wanted + spare)
        return;
    double part =
        fmax((double)limit.rlim_cur - (double)spare, 1) / (double)wanted;
    uint64_t *cut[] = {&connections->total, &connections->per_user,
                       &queue->total, &queue->per_user};

    for (size_t i = 0; i < TA_COUNT(cut); i++)
        *cut[i] = (uint64_t)ceil(part * (double)*cut[i]);
    log_line(
        "warning: the limit of %llu open files allows only %llu connections",
        (unsigned long long)limit.rlim_cur,
        (unsigned long long)connections->total);
}

int server_read_machine(struct server *server, struct ta_error *err)
{
    struct topology *topology = &server->topology;
    struct waits waits = {0};

    topology_survey(topology);
    while (topology->process.pid) {
        waits_begin(&waits);
        topology_watch(topology, &waits);
        waits_until(&waits, ta_clock_now_s() + 0.01);
        waits_poll(&waits);
        topology_step(topology);
    }
    waits_clear(&waits);
    return topology->known ? 0 : TA_FAIL(err, TA_EINPUT, "no usable machine");
}

int server_open(struct server *server, const struct settings_source *source,
                struct ta_error *err)
{
    struct settings *settings = &server->settings;

    *server = (struct server){.source = *source,
                              .users.settings = settings,
                              .cache.folder = -1,
                              .listener = {.fd = -1, .lock = -1},
                              .signals = -1,
                              .started_s = ta_clock_now_s()};
    topology_init(&server->topology, settings);
    umask(022);
    return settings_load(settings, source, err) ? -1
                                                : catch_signals(server, err);
}

int server_listen(struct server *server, struct ta_error *err)
{
    struct settings *settings = &server->settings;

    if (listener_open(&server->listener, settings->socket, err) ||
        cache_open(&server->cache, settings->cache, &server->users, err))
        return -1;
    fit_descriptors(settings);
    return 0;
}

static void reload(struct server *server)
{
    struct settings settings;
    struct ta_error err;

    if (settings_load(&settings, &server->source, &err)) {
        log_line("reload failed, so the old settings stay: %s", err.message);
        return;
    }
    if (strcmp(settings.socket, server->settings.socket) != 0 ||
        strcmp(settings.cache, server->settings.cache) != 0)
        log_line("warning: the socket and the cache move only at a restart");
    fit_descriptors(&settings);
    background_forget_all(server);
    settings_clear(&server->settings);
    server->settings = settings;
    topology_survey(&server->topology);
    log_line("reloaded");
}

/* False when it is time to stop. SIGCHLD only has to wake the loop. */
static bool take_signals(struct server *server)
{
    struct signalfd_siginfo info;

    while (read(server->signals, &info, sizeof(info)) == sizeof(info)) {
        if (info.ssi_signo == SIGHUP)
            reload(server);
        else if (info.ssi_signo != SIGCHLD)
            return false;
    }
    return true;
}

static void accept_clients(struct server *server)
{
    uid_t uid;

    for (int i = 0; i < ACCEPTS_A_TURN; i++) {
        int fd = listener_accept(&server->listener, &uid);

        if (fd < 0)
            break;
        client_add(server, fd, uid);
    }
}

void server_run(struct server *server)
{
    struct waits waits = {0};
    double sync_s = 0;
    short signalled = POLLIN;

    log_line("version %s listening at %s%s", PACKAGE_VERSION,
             server->settings.socket,
             server->settings.advisory ? ", in advisory mode" : "");
    while (!signalled || take_signals(server)) {
        server->again = false;
        accept_clients(server);
        if (server->clients || server->users.held[RESOURCE_WORKERS])
            sync_s = ta_clock_now_s() + QUIET_BEFORE_SYNC_S;
        else if (ta_clock_passed(sync_s))
            cache_sync(&server->cache);
        topology_step(&server->topology);
        mappings_step(server);
        clients_step(server);
        mappings_schedule(server);

        waits_begin(&waits);
        waits_add(&waits, server->signals, POLLIN, &signalled);
        listener_watch(&server->listener, &waits);
        topology_watch(&server->topology, &waits);
        mappings_watch(server, &waits);
        clients_watch(server, &waits);
        waits_until(&waits, users_sweep(&server->users));
        if (server->cache.unsynced)
            waits_until(&waits, sync_s);
        if (server->again)
            waits_until(&waits, 0);
        waits_poll(&waits);
    }
    waits_clear(&waits);
    log_line("stopping");
}

void server_close(struct server *server)
{
    listener_close(&server->listener);
    clients_clear(server);
    mappings_clear(server);
    topology_clear(&server->topology);
    cache_close(&server->cache);
    users_clear(&server->users);
    settings_clear(&server->settings);
    if (server->signals >= 0)
        close(server->signals);
}

struct ta_status server_status(const struct server *server)
{
    const uint64_t *held = server->users.held;
    struct ta_status status = server->totals;

    status.version = PACKAGE_VERSION;
    status.uptime_s = ta_clock_now_s() - server->started_s;
    status.advisory = server->settings.advisory;
    status.machine = server->topology.survey.machine;
    status.machine_error = server->topology.failure.message;
    status.machine_nodes = server->topology.survey.nodes;
    status.connections = held[RESOURCE_CONNECTIONS] - 1; /* less the asker's */
    mappings_count(server, &status);
    status.workers = held[RESOURCE_WORKERS];
    status.cache_entries = server->cache.count;
    status.cache_bytes = held[RESOURCE_CACHE];
    return status;
}
