libbare_la_SOURCES += \
	%D%/collective.c %D%/collective.h \
	%D%/encoding.c %D%/encoding.h \
	%D%/encoding_phases.c \
	%D%/encoding_private.h \
	%D%/phases.c %D%/phases.h \
	%D%/profile.c %D%/profile.h \
	%D%/total.c %D%/total.h

libcore_la_SOURCES += \
	%D%/choice.c %D%/choice.h \
	%D%/combine.c %D%/combine.h \
	%D%/combine_phases.c %D%/combine_phases.h \
	%D%/dims.c %D%/dims.h \
	%D%/expand.c \
	%D%/fold.c %D%/fold.h \
	%D%/index.c \
	%D%/load.c %D%/load.h \
	%D%/pattern.c %D%/pattern.h \
	%D%/pinning.c %D%/pinning.h \
	%D%/shape.c %D%/shape.h \
	%D%/source.c %D%/source.h \
	%D%/spec.c %D%/spec.h \
	%D%/spmv.c %D%/spmv.h \
	%D%/store.c %D%/store.h \
	%D%/store_change.c \
	%D%/store_folder.c \
	%D%/store_private.h \
	%D%/stored.c %D%/stored.h \
	%D%/training.c %D%/training.h \
	%D%/training_traffic.c
