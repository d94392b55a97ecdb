/* notify.h - telling systemd that mapd is ready, as sd_notify(3) specifies. */
#ifndef TA_MAPD_NOTIFY_H
#define TA_MAPD_NOTIFY_H

#include "lib/base/error.h"

/* Does nothing without $NOTIFY_SOCKET. Unsets it, so workers do not get it. */
int notify_ready(struct ta_error *err);

#endif
