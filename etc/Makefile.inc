machinesdir = $(pkgdatadir)/machines
dist_machines_DATA = \
	%D%/machines/dragonfly.yaml \
	%D%/machines/graph.yaml \
	%D%/machines/topology.conf \
	%D%/machines/torus.yaml \
	%D%/machines/tree.yaml

# The example is not installed as the settings, which an upgrade must not touch.
systemdunitdir = $(prefix)/lib/systemd/system
sysusersdir = $(prefix)/lib/sysusers.d
systemdunit_DATA = %D%/mapd.service
dist_sysusers_DATA = %D%/sysusers/topoaware.conf
mapdexampledir = $(docdir)
dist_mapdexample_DATA = %D%/mapd.yaml
EXTRA_DIST += %D%/mapd.service.in
CLEANFILES += %D%/mapd.service

# Only a convenience, so an installer who may not write there goes on.
install-data-local:
	-$(MKDIR_P) '$(DESTDIR)$(sysconfdir)/topoaware'

%D%/mapd.service: %D%/mapd.service.in Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
		$(SED) 's|@sbindir[@]|$(sbindir)|' $(srcdir)/%D%/mapd.service.in >$@

pluginexampledir = $(docdir)
pluginexample_DATA = %D%/plugstack.conf
EXTRA_DIST += %D%/plugstack.conf.in
CLEANFILES += %D%/plugstack.conf

%D%/plugstack.conf: %D%/plugstack.conf.in Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(SED) 's|@pkglibdir[@]|$(pkglibdir)|' \
		$(srcdir)/%D%/plugstack.conf.in >$@

EXTRA_DIST += \
	%D%/packaging/spack_repo/topoaware/packages/topoaware/package.py \
	%D%/packaging/spack_repo/topoaware/repo.yaml

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = %D%/completions/topoaware.bash
