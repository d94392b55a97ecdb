/* alone.h - an answer with no daemon: start mapd's worker as the user. */
#ifndef TA_CHILD_ALONE_H
#define TA_CHILD_ALONE_H

#include "lib/protocol/client.h"

/* As ta_client_ask(), with mapd's default settings and request->machine. */
int alone_ask(const struct ta_request *request, double deadline_s,
              ta_client_reader *read_profile, void *context,
              struct ta_answer *answer, struct ta_error *err);

#endif
