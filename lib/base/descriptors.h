/* descriptors.h - dropping the file descriptors that a process inherited. */
#ifndef TA_BASE_DESCRIPTORS_H
#define TA_BASE_DESCRIPTORS_H

/* Close every descriptor from first on. Safe between fork() and exec(). */
void ta_close_from(int first);

#endif
