# For ./dev: a variable's words, and a fuzzer (with clang).
print-%:
	@printf 'word: %s\n' $($*)

LINT_FLAGS = -std=c11 -I$(abs_builddir) -I$(abs_top_srcdir) $(DEFS) \
	-I$(abs_top_srcdir)/lib/public $(AM_CPPFLAGS) $(CHECK_CFLAGS) $(SLURM_CFLAGS) \
	-isystem/usr/include/hypre \
	$(patsubst -I%,-isystem%,$(shell $(PKG_CONFIG) --cflags-only-I ompi-c pmix))
