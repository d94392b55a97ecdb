/* exposure.h - whether moving single ranks could give a job wrong data, for
 * those who hand out an order but cannot set the job's environment. protect.h
 * describes the faults. */
#ifndef TA_MPI_EXPOSURE_H
#define TA_MPI_EXPOSURE_H

#include <stdbool.h>

/* Whether a text from MPI_Get_library_version() names a library that has the
 * faults by default. */
bool ta_exposure_of_library(const char *version);

/* What exposes a job that starts from this process's environment, as a phrase
 * such as "Open MPI's settings choose han"; or NULL if nothing does, or the job
 * is protected. by_profile is the above for the job's profile. This reads a few
 * small files and starts no program. */
const char *ta_exposure_of_job(bool by_profile);

/* The same for this process, if it has an MPI library; else for a job. */
const char *ta_exposure_of_process(bool by_profile);

#endif
