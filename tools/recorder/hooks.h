/* hooks.h - all that the statements in calls.tab may use. */
#ifndef TA_RECORDER_HOOKS_H
#define TA_RECORDER_HOOKS_H

#include "tools/recorder/collectives.h"
#include "tools/recorder/comm.h"
#include "tools/recorder/entry.h"
#include "tools/recorder/io.h"
#include "tools/recorder/messages.h"
#include "tools/recorder/recorder.h"

#endif
