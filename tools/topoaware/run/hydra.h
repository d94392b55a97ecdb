/* hydra.h - what hydra.c and topoaware-hydra-srun agree on. */
#ifndef TA_TOOL_RUN_HYDRA_H
#define TA_TOOL_RUN_HYDRA_H

#define HYDRA_SRUN_PATH TA_PKGLIBEXECDIR "/topoaware-hydra-srun"
/* The srun that the user had named, if any. */
#define HYDRA_REAL_SRUN "TOPOAWARE_HYDRA_SRUN"

#endif
