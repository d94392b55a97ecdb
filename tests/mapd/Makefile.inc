EXTRA_DIST += %D%/helpers.bash

TEST_HELPERS += %D%/raw %D%/step
%C%_raw_LDADD = libcli.la libcore.la
%C%_step_LDADD = libcli.la libcore.la
