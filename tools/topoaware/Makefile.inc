topoaware_SOURCES += \
	%D%/cmd_compare.c \
	%D%/cmd_cores.c \
	%D%/cmd_doctor.c \
	%D%/cmd_explain.c \
	%D%/cmd_fit.c \
	%D%/cmd_history.c \
	%D%/cmd_machine.c \
	%D%/cmd_map.c %D%/watchdog.c %D%/watchdog.h \
	%D%/cmd_probe.c \
	%D%/cmd_profile.c \
	%D%/cmd_record.c \
	%D%/cmd_replay.c \
	%D%/cmd_report.c \
	%D%/cmd_run.c \
	%D%/cmd_score.c \
	%D%/cmd_status.c \
	%D%/cmd_trial.c \
	%D%/commands.h \
	%D%/launcher.c %D%/launcher.h \
	%D%/main.c \
	%D%/measures.c %D%/measures.h \
	%D%/profile_add.c \
	%D%/profile_commands.h \
	%D%/profile_phases.c \
	%D%/profile_place.c \
	%D%/profile_show.c \
	%D%/report_step.c %D%/report_step.h \
	%D%/step_query.c %D%/step_query.h \
	%D%/trial_input.c %D%/trial_input.h \
	%D%/trial_run.c %D%/trial_run.h \
	%D%/doctor/findings.c %D%/doctor/findings.h \
	%D%/doctor/srun.c %D%/doctor/srun.h \
	%D%/doctor/trial.c %D%/doctor/trial.h

topoaware_SOURCES += \
	%D%/run/command.c %D%/run/command.h \
	%D%/run/hydra.c %D%/run/hydra.h \
	%D%/run/job.c %D%/run/job.h \
	%D%/run/launch.c %D%/run/launch.h \
	%D%/run/launchers.c %D%/run/launchers.h \
	%D%/run/layout.c %D%/run/layout.h \
	%D%/run/openmpi.c \
	%D%/run/options.c %D%/run/options.h \
	%D%/run/relay.c %D%/run/relay.h \
	%D%/run/run.c %D%/run/run.h \
	%D%/run/srun.c \
	%D%/run/torchrun.c %D%/run/torchrun.h

pkglibexec_PROGRAMS += topoaware-slot topoaware-hydra-srun
topoaware_slot_SOURCES = %D%/run/slot_main.c
topoaware_slot_LDADD = libcore.la
topoaware_hydra_srun_SOURCES = %D%/run/hydra_srun_main.c
topoaware_hydra_srun_LDADD = libbare.la

bin_PROGRAMS += topoaware
topoaware_LDADD = libcli.la libcore.la
