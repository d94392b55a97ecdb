#include "lib/learn/settle.h"

#include <dirent.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/learn/sweep.h"
#include "lib/profile/stored.h"
#include "lib/record/folder.h"

/* A run that was cut off before this share of the recorded one's length may
 * still have been starting up, so it is held against no profile. */
#define TELLING_SHARE 0.25

struct outcome {
    char application[PATH_MAX];
    const struct ta_run_plan *plan;
    struct ta_journal_entry entry;
    struct ta_about about;      /* of the ranks that were watched */
    struct ta_profile *profile; /* of a sound recording */
    struct ta_error why;        /* there is none */
    char path[PATH_MAX];        /* of its file */
};

static bool was_used(const struct ta_run_plan *plan, uint64_t recording)
{
    for (unsigned i = 0; recording && i < TA_LESSON_RECORDINGS; i++)
        if (plan->used[i] == recording)
            return true;
    return false;
}

/* Of those that fit, one that was used comes first, and then the nearest. */
static void weigh(struct outcome *outcome, uint64_t recording,
                  const struct ta_sketch *sketch, double *least)
{
    double distance = ta_sketch_distance(&outcome->about.sketch, sketch);

    if (!sketch->known || distance > TA_SKETCH_TOLERANCE)
        return;
    distance -= was_used(outcome->plan, recording);
    if (distance < *least) {
        *least = distance;
        outcome->entry.recording = recording;
    }
}

static void find_recording(struct outcome *outcome)
{
    DIR *listing = opendir(outcome->application);
    double least = 1;

    weigh(outcome, outcome->plan->registered, &outcome->plan->registered_sketch,
          &least);
    for (struct dirent *file; listing && (file = readdir(listing));) {
        uint64_t recording = ta_learnt_recording_in(file->d_name);
        struct ta_header header;
        char path[PATH_MAX];

        ta_learnt_path(outcome->application, recording, path);
        if (recording && !ta_stored_read_header(path, &header, NULL) &&
            header.ranks == outcome->entry.ranks)
            weigh(outcome, recording, &header.about.sketch, &least);
    }
    if (listing)
        closedir(listing);
    /* The file's time says when it last served. */
    ta_learnt_path(outcome->application, outcome->entry.recording,
                   outcome->path);
    if (utimensat(AT_FDCWD, outcome->path, NULL, 0))
        outcome->path[0] = '\0';
}

static int store(struct outcome *outcome)
{
    struct ta_buffer bytes = {0};

    outcome->profile->about.created_s = time(NULL);
    int status = ta_stored_encode(outcome->profile, &bytes, &outcome->why);

    if (!status) {
        struct ta_hash hash = ta_hash_of(bytes.data, bytes.size);

        outcome->entry.recording = ta_learnt_number_of(&hash);
        ta_learnt_path(outcome->application, outcome->entry.recording,
                       outcome->path);
        status = ta_file_replace(outcome->path, bytes.data, bytes.size, 0600,
                                 &outcome->why);
    }
    if (status)
        outcome->entry.recording = 0;
    ta_buffer_clear(&bytes);
    return status;
}

/* The time limit and scancel end a healthy job with SIGTERM. */
static bool has_failed(const struct outcome *outcome)
{
    unsigned status = outcome->entry.status;

    return status && !(outcome->about.partial && status == 128 + SIGTERM);
}

static void read_recording(struct outcome *outcome, const char *folder)
{
    struct ta_recording recording;

    if (ta_recording_read(folder, &recording, NULL, &outcome->why)) {
        if (outcome->why.code == TA_ENOTFOUND)
            ta_error_set(&outcome->why, TA_ENOTFOUND,
                         "no rank of an MPI job was seen");
        return;
    }
    outcome->about = recording.profile->about;
    if (has_failed(outcome))
        ta_error_set(&outcome->why, TA_EINPUT, "the run failed");
    else if (!ta_recording_check_whole(&recording, &outcome->why))
        outcome->profile = recording.profile;
    if (!outcome->profile)
        ta_profile_destroy(recording.profile);
}

/* A run that did not end well says nothing of whether one can be recorded. */
static void judge_recording(struct outcome *outcome)
{
    struct ta_journal_entry *entry = &outcome->entry;

    if (outcome->profile)
        find_recording(outcome);
    if (outcome->profile && (entry->recording || !store(outcome))) {
        entry->fit = TA_RUN_RECORDED;
        entry->profile = outcome->path;
        return;
    }
    entry->why_unrecorded = outcome->why.message;
    if (entry->elapsed_s > 0 && !entry->status)
        entry->fit = TA_RUN_NOT_RECORDED;
}

static void judge_check(struct outcome *outcome)
{
    const struct ta_run_plan *plan = outcome->plan;
    const struct ta_about *about = &outcome->about;
    struct ta_journal_entry *entry = &outcome->entry;

    if (!about->sketch.known || has_failed(outcome))
        return;
    find_recording(outcome);
    if (was_used(plan, entry->recording))
        entry->fit = TA_RUN_FITTED;
    else if (about->partial && about->run_s < TELLING_SHARE * plan->shortest_s)
        entry->recording = 0;
    else if (plan->used[0])
        entry->fit = TA_RUN_DID_NOT_FIT;
}

int ta_settle(const char *folder, const struct ta_run_plan *plan,
              struct ta_error *err)
{
    struct outcome outcome = {.plan = plan, .entry = plan->entry};

    snprintf(outcome.application, PATH_MAX, "%s", folder);
    dirname(outcome.application);
    if (plan->watch == TA_WATCH_RECORD)
        read_recording(&outcome, folder);
    else if (plan->watch == TA_WATCH_CHECK)
        ta_recording_read_sample(folder, &outcome.about, NULL);
    outcome.entry.mpi_s = outcome.about.run_s * outcome.about.mpi_share;

    /* Tasks of an array that end together must find each other's recording. */
    int lock = ta_journal_lock(outcome.application, err);
    int status = -1;

    if (lock >= 0) {
        if (plan->watch == TA_WATCH_RECORD)
            judge_recording(&outcome);
        else
            judge_check(&outcome);
        status = ta_journal_add(outcome.application, &outcome.entry, err);
        if (outcome.profile)
            ta_sweep_recordings(outcome.application);
        close(lock);
    }
    ta_profile_destroy(outcome.profile);
    return status;
}
