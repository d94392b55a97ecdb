#include "lib/protocol/client.h"

#include <errno.h>
#include <limits.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/limits.h"

static bool is_user(uid_t uid, const char *user)
{
    struct passwd entry;
    struct passwd *found = NULL;
    char text[4096];

    snprintf(text, sizeof(text), "%u", uid);
    if (strcmp(text, user) == 0)
        return true;
    getpwnam_r(user, &entry, text, sizeof(text), &found);
    return found && found->pw_uid == uid;
}

static int check_peer(int fd, const char *path, const char *user,
                      struct ta_error *err)
{
    struct ucred peer;
    socklen_t size = sizeof(peer);

    if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size))
        return TA_FAIL_SYSTEM(err, "cannot tell who listens at %s", path);
    if (peer.uid == 0 || peer.uid == geteuid() || is_user(peer.uid, user))
        return 0;
    return TA_FAIL(err, TA_ESYSTEM,
                   "mapd at %s runs as uid %u, which is neither root nor %s",
                   path, peer.uid, user);
}

/* Only a blocking connect waits for room in the queue, and only the timeout
 * for sending bounds that wait. */
static int connect_by(int fd, const struct sockaddr_un *address,
                      double deadline_s)
{
    struct timeval slice = {.tv_usec = 20000};

    if (setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &slice, sizeof(slice)))
        return -1;
    while (connect(fd, (const struct sockaddr *)address, sizeof(*address))) {
        if (errno != EAGAIN && errno != EINTR)
            return -1;
        if (ta_clock_passed(deadline_s)) {
            errno = ETIMEDOUT;
            return -1;
        }
    }
    return 0;
}

int ta_client_connect(const char *socket_path, const char *daemon_user,
                      double deadline_s, struct ta_error *err)
{
    const char *path =
        socket_path && *socket_path ? socket_path : TA_DEFAULT_SOCKET;
    const char *user =
        daemon_user && *daemon_user ? daemon_user : TA_DEFAULT_DAEMON_USER;
    struct sockaddr_un address = {.sun_family = AF_UNIX};

    if (strlen(path) >= sizeof(address.sun_path))
        return TA_FAIL(err, TA_ELIMIT, "%.200s: too long for a socket", path);
    memcpy(address.sun_path, path, strlen(path));
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

    if (fd < 0)
        return TA_FAIL_SYSTEM(err, "cannot make a socket");
    if (connect_by(fd, &address, deadline_s) == 0) {
        if (check_peer(fd, path, user, err) == 0)
            return fd;
    } else if (errno == ENOENT || errno == ECONNREFUSED) {
        ta_error_set(err, TA_ENOTFOUND, "mapd is not running at %s", path);
    } else {
        ta_error_system(err, "cannot reach mapd at %s", path);
    }
    close(fd);
    return -1;
}

/* mapd may refuse and hang up before it has read everything. So a failure to
 * send is left for the next receive to report, after any refusal. */
static void send_profile(int fd, const struct ta_buffer *profile,
                         double deadline_s)
{
    struct ta_buffer header = {0};

    ta_frame_put_header(&header, TA_FRAME_PROFILE, (uint32_t)profile->size);
    if (!header.failed &&
        ta_frame_send(fd, header.data, header.size, deadline_s, NULL) == 0)
        ta_frame_send(fd, profile->data, profile->size, deadline_s, NULL);
    ta_buffer_clear(&header);
}

static int take_answer(const struct ta_buffer *body,
                       const struct ta_request *request,
                       struct ta_answer *answer, struct ta_error *err)
{
    if (ta_answer_decode(body->data, body->size, answer, err))
        return -1;
    if (answer->cause || ta_answer_check(answer, request, err) == 0)
        return 0;
    ta_answer_clear(answer);
    return -1;
}

int ta_client_ask(int fd, const struct ta_request *request, double deadline_s,
                  ta_client_reader *read_profile, void *context,
                  struct ta_answer *answer, struct ta_error *err)
{
    unsigned expected = TA_FRAME_BIT(TA_FRAME_ANSWER);
    int left_ms = ta_clock_left_ms(deadline_s);
    struct ta_request sent = *request;
    struct ta_buffer bytes = {0};
    struct ta_frame frame;
    int status = -1;

    /* mapd has no use for the user's arguments. */
    sent.argv = (struct ta_strings){0};
    sent.folder = NULL;
    sent.time_limit_s = 1e-3 * (left_ms < 0 ? INT_MAX : left_ms + 1.0);
    ta_request_encode(&bytes, &sent);
    if (ta_buffer_check(&bytes, err))
        goto out;
    ta_frame_send(fd, bytes.data, bytes.size, deadline_s, NULL);
    status =
        ta_frame_receive(fd, expected | TA_FRAME_BIT(TA_FRAME_SEND_PROFILE),
                         deadline_s, &frame, &bytes, err);
    if (!status && frame.type == TA_FRAME_SEND_PROFILE) {
        const struct ta_buffer *profile = read_profile(context, err);

        status = -1;
        if (profile && profile->size > TA_MAX_MESSAGE_BYTES)
            ta_error_set(err, TA_ELIMIT,
                         "the profile has %zu bytes; the limit is %llu",
                         profile->size, TA_MAX_MESSAGE_BYTES);
        if (!profile || profile->size > TA_MAX_MESSAGE_BYTES)
            goto out;
        send_profile(fd, profile, deadline_s);
        status =
            ta_frame_receive(fd, expected, deadline_s, &frame, &bytes, err);
    }
    if (!status)
        status = take_answer(&bytes, request, answer, err);
    if (status)
        ta_error_prefix(err, "mapd");
out:
    ta_buffer_clear(&bytes);
    return status;
}

static int take_refusal(const struct ta_buffer *body, struct ta_error *err)
{
    struct ta_answer answer;

    if (ta_answer_decode(body->data, body->size, &answer, err) == 0)
        ta_error_set(err, TA_ESYSTEM, "%s", answer.refusal);
    ta_answer_clear(&answer);
    return -1;
}

int ta_client_status(int fd, double deadline_s, struct ta_status *status,
                     struct ta_error *err)
{
    unsigned expected =
        TA_FRAME_BIT(TA_FRAME_STATUS) | TA_FRAME_BIT(TA_FRAME_ANSWER);
    struct ta_buffer bytes = {0};
    struct ta_frame frame;
    int result = -1;

    ta_frame_put_header(&bytes, TA_FRAME_ASK_STATUS, 0);
    if (ta_buffer_check(&bytes, err) == 0) {
        ta_frame_send(fd, bytes.data, bytes.size, deadline_s, NULL);
        if (ta_frame_receive(fd, expected, deadline_s, &frame, &bytes, err))
            ta_error_prefix(err, "mapd");
        else if (frame.type == TA_FRAME_STATUS)
            result = ta_status_decode(bytes.data, bytes.size, status, err);
        else
            result = take_refusal(&bytes, err);
    }
    ta_buffer_clear(&bytes);
    return result;
}
