/* follow.h - the variables by which a task's launcher follows SLURM_PROCID. */
#ifndef TA_LAUNCH_FOLLOW_H
#define TA_LAUNCH_FOLLOW_H

/* These numbers are on the wire. */
enum ta_follow {
    /* Every node has as many consecutive tasks, and SLURM_NODEID counts the
     * nodes in the order of those. */
    TA_FOLLOW_NODE_ID = 1,
    /* torchrun's c10d rendezvous ranks the nodes by their addresses as strings,
     * and calls only that of the first. So task 0 keeps its own, and the others
     * get names that sort after any host's. */
    TA_FOLLOW_ADDRESS = 2,
};

#define TA_NODE_ID_VARIABLE "SLURM_NODEID"
#define TA_ADDRESS_VARIABLE "PET_LOCAL_ADDR"
#define TA_ADDRESS_PREFIX "~node"
#define TA_ADDRESS_FORMAT TA_ADDRESS_PREFIX "%07u" /* of SLURM_PROCID */

#endif
