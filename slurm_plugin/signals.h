/* signals.h - lose no signal while srun waits for an order.
 *
 * Up to Slurm 25.11, srun has a thread that forwards signals to the tasks, and
 * drops those that come before the launch. Without the plugin that is a few
 * milliseconds; with it, as long as the time limit. So the thread is held back
 * until the launch, and signals stay pending for it.
 *
 * From 26.05 on, srun notes such a signal and never looks at the note again, so
 * the signal is sent once more after the launch. */
#ifndef TA_PLUGIN_SIGNALS_H
#define TA_PLUGIN_SIGNALS_H

/* Call the first before the step is created, the second just before launch. */
void ta_signals_hold(void);
void ta_signals_release(void);

/* A descriptor that polls readable while a signal is pending that asks srun to
 * stop, or -1. Do not read from it. */
int ta_signals_watch(void);

#endif
