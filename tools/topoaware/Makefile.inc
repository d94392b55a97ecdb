topoaware_SOURCES += \
	%D%/cmd_compare.c \
	%D%/cmd_cores.c \
	%D%/cmd_doctor.c \
	%D%/cmd_explain.c \
	%D%/cmd_fit.c \
	%D%/cmd_history.c \
	%D%/cmd_machine.c \
	%D%/cmd_map.c \
	%D%/cmd_probe.c \
	%D%/cmd_profile.c \
	%D%/cmd_record.c \
	%D%/cmd_replay.c \
	%D%/cmd_report.c \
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

bin_PROGRAMS += topoaware
topoaware_LDADD = libcli.la libcore.la
