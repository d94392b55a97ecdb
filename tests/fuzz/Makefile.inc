%D%/fuzz_%: %D%/fuzz_%.c libmapd.la libcore.la
	$(AM_V_CCLD)$(MKDIR_P) $(@D) && $(LIBTOOL) --silent --tag=CC --mode=link \
		$(COMPILE) -fsanitize=fuzzer -o $@ $^
