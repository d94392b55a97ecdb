topoaware_la_SOURCES += \
	%D%/bind.c %D%/bind.h \
	%D%/bind_send.c \
	%D%/choose.c %D%/choose.h \
	%D%/command_line.c %D%/command_line.h \
	%D%/config.c %D%/config.h \
	%D%/cray.c %D%/cray.h \
	%D%/distribution.c %D%/distribution.h \
	%D%/env.c %D%/env.h \
	%D%/follow.c %D%/follow.h \
	%D%/imports.c %D%/imports.h \
	%D%/internals.c %D%/internals.h \
	%D%/job.c %D%/job.h \
	%D%/launch.c %D%/launch.h \
	%D%/layout.c %D%/layout.h \
	%D%/log.c %D%/log.h \
	%D%/marker.c %D%/marker.h \
	%D%/move.c %D%/move.h \
	%D%/options.c %D%/options.h \
	%D%/place.c %D%/place.h \
	%D%/plugin.c \
	%D%/pmi.c %D%/pmi.h \
	%D%/record.c %D%/record.h \
	%D%/sequence.c %D%/sequence.h \
	%D%/signals.c %D%/signals.h \
	%D%/srun.c %D%/srun.h

pkglibexec_PROGRAMS += %D%/topoaware-child
%C%_topoaware_child_SOURCES = \
	%D%/child/alone.c %D%/child/alone.h \
	%D%/child/consult.c %D%/child/consult.h \
	%D%/child/errand.c %D%/child/errand.h \
	%D%/child/first.c %D%/child/first.h \
	%D%/child/main.c \
	%D%/child/reach.c %D%/child/reach.h \
	%D%/child/shelf.c %D%/child/shelf.h
%C%_topoaware_child_LDADD = libmapd.la libcore.la

if HAVE_SLURM
pkglib_LTLIBRARIES += topoaware.la
endif
topoaware_la_CPPFLAGS = $(AM_CPPFLAGS) $(SLURM_CFLAGS)
topoaware_la_LIBADD = libbare.la -lm -lrt
# nodelete: srun's imports point into the plugin until srun exits.
topoaware_la_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version -shared \
	-Wl,-z,nodelete

pkglibexec_PROGRAMS += topoaware-cpus
topoaware_cpus_SOURCES = %D%/cpus/main.c
topoaware_cpus_LDADD = libcore.la
