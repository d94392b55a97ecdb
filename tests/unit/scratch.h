/* scratch.h - an empty folder for one test. */
#ifndef TA_TEST_SCRATCH_H
#define TA_TEST_SCRATCH_H

/* Make the folder and move into it. It is removed when the process exits. */
void enter_scratch(void);

#endif
