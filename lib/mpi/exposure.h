/* exposure.h - whether moving single ranks could give a job wrong data, for
 * those who hand out an order but cannot set the job's environment. protect.h
 * describes the faults. */
#ifndef TA_MPI_EXPOSURE_H
#define TA_MPI_EXPOSURE_H

#include "lib/mpi/protect.h"

struct ta_exposure {
    unsigned faults; /* that have no settings against them; 0 if it is safe */
    char cause[80];  /* the first, as in "Intel MPI is on PATH" */
};

/* The faults that a library has by default, by its text from
 * MPI_Get_library_version(). */
unsigned ta_exposure_of_library(const char *version);

/* What exposes a job that starts from this process's environment. by_profile is
 * the above for the job's profile. This reads a few files and starts no
 * program. */
struct ta_exposure ta_exposure_of_job(unsigned by_profile);

/* The same for this process, if it has an MPI library; else for a job. */
struct ta_exposure ta_exposure_of_process(unsigned by_profile);

#endif
