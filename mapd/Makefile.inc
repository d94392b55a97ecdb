# All of mapd and its worker but their main functions, so tests can link it.
noinst_LTLIBRARIES += libmapd.la
libmapd_la_SOURCES = \
	%D%/background.c %D%/background.h \
	%D%/cache.c %D%/cache.h \
	%D%/client.c %D%/client.h \
	%D%/listener.c %D%/listener.h \
	%D%/log.c %D%/log.h \
	%D%/mapping.c %D%/mapping.h \
	%D%/notify.c %D%/notify.h \
	%D%/outcome.c %D%/outcome.h \
	%D%/pace.c %D%/pace.h \
	%D%/process.c %D%/process.h \
	%D%/request.c %D%/request.h \
	%D%/checksum.c %D%/checksum.h \
	%D%/server.c %D%/server.h \
	%D%/settings.c %D%/settings.h \
	%D%/topology.c %D%/topology.h \
	%D%/stream.c %D%/stream.h \
	%D%/task.c %D%/task.h \
	%D%/users.c %D%/users.h \
	%D%/waits.c %D%/waits.h \
	%D%/worker/confine.c %D%/worker/confine.h
libmapd_la_LIBADD = $(SECCOMP_LIBS)

sbin_PROGRAMS += %D%/mapd
%C%_mapd_SOURCES = %D%/main.c
%C%_mapd_LDADD = libmapd.la libcore.la

pkglibexec_PROGRAMS += %D%/mapd-worker
%C%_mapd_worker_SOURCES = \
	%D%/worker/inputs.c %D%/worker/inputs.h \
	%D%/worker/main.c \
	%D%/worker/map.c \
	%D%/worker/survey.c \
	%D%/worker/worker.h
%C%_mapd_worker_LDADD = libmapd.la libcore.la
