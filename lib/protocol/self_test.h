/* self_test.h - what `topoaware doctor` and the plugin agree on. */
#ifndef TA_PROTOCOL_SELF_TEST_H
#define TA_PROTOCOL_SELF_TEST_H

/* With this variable set, srun prints the plugin's settings to stderr, a line
 * each as TA_SELF_TEST_MARK "NAME=VALUE". It also reorders in advisory mode,
 * and on a release of Slurm that is not trusted yet. */
#define TA_SELF_TEST_VARIABLE "TOPOAWARE_SELF_TEST"
#define TA_SELF_TEST_MARK "topoaware-plugin: "

/* Later, the step's nodes follow this, in the order that mapd is given. */
#define TA_SELF_TEST_NODES TA_SELF_TEST_MARK "nodes="

/* Each task then finds the version of its node's plugin here. */
#define TA_SELF_TEST_REPLY "TOPOAWARE_PLUGIN_VERSION"

#endif
