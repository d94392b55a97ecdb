/* client.h - the client's side of mapd's socket. */
#ifndef TA_PROTOCOL_CLIENT_H
#define TA_PROTOCOL_CLIENT_H

#include "lib/protocol/message.h"
#include "lib/protocol/status.h"

/* A socket, for close(), to a mapd that runs as root, as daemon_user (a name or
 * a number) or as the caller. NULL and "" take the defaults. Where no mapd
 * listens, it fails with TA_ENOTFOUND. */
int ta_client_connect(const char *socket, const char *daemon_user,
                      double deadline_s, struct ta_error *err);

/* Gives the profile's bytes, or NULL. Called only if mapd lacks them. */
typedef const struct ta_buffer *ta_client_reader(void *context,
                                                 struct ta_error *err);

/* Put one request to mapd, which is told of deadline_s in place of the
 * request's own limit. A refusal is an answer; an order has been checked with
 * ta_answer_check(). Clear the answer after success. */
int ta_client_ask(int fd, const struct ta_request *request, double deadline_s,
                  ta_client_reader *read_profile, void *context,
                  struct ta_answer *answer, struct ta_error *err);

/* Clear the status after success. */
int ta_client_status(int fd, double deadline_s, struct ta_status *status,
                     struct ta_error *err);

#endif
