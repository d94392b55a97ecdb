libbare_la_SOURCES += \
	%D%/number.c %D%/number.h \
	%D%/options.c %D%/options.h \
	%D%/units.c %D%/units.h

libcore_la_SOURCES += \
	%D%/gzip.c %D%/gzip.h \
	%D%/json.c %D%/json.h \
	%D%/text.c %D%/text.h \
	%D%/yaml.c %D%/yaml.h \
	%D%/yaml_value.c
