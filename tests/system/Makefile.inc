TEST_HELPERS += %D%/plugin/false_mapd
%C%_plugin_false_mapd_LDADD = libbare.la -lm

TEST_HELPERS += %D%/binding/weigh
%C%_binding_weigh_LDADD = libcore.la
