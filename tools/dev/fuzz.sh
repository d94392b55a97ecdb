# ./dev fuzz: libFuzzer on each tests/fuzz/fuzz_NAME.c.
# shellcheck shell=bash

# The short run starts from the seeds alone, so it repeats. A long run keeps
# what it learns in the work folder, for the next one.
run_fuzzer() {
    local seeds=tests/fuzz/seeds/$1 corpus=$RESULTS/corpus-$1
    local options=(-seed=1 -runs=5000 -max_total_time=10 -reload=0)
    if [ -n "$FUZZ_SECONDS" ]; then
        corpus=$WORK/corpus/$1
        options=("-max_total_time=$FUZZ_SECONDS")
    fi
    [ -d "$seeds" ] || seeds=$corpus
    mkdir -p "$corpus" "$WORK/findings"
    check "fuzz $1" "${FIXED_LAYOUT[@]}" env UBSAN_OPTIONS=print_stacktrace=1 \
        "$WORK/address/tests/fuzz/fuzz_$1" "${options[@]}" -max_len=4096 \
        -timeout=120 -rss_limit_mb=4096 -verbosity=0 \
        -artifact_prefix="$WORK/findings/$1-" "$corpus" "$seeds"
}

stage_fuzz() {
    local names file
    FUZZ_SECONDS=
    if [ "${1:-}" = --seconds ]; then
        [[ ${2:-} =~ ^[1-9][0-9]*$ ]] || die "--seconds needs a whole number"
        FUZZ_SECONDS=$2
        shift 2
    fi
    names=("$@")
    if [ $# -eq 0 ]; then
        for file in tests/fuzz/fuzz_*.c; do
            file=${file##*/fuzz_}
            names+=("${file%.c}")
        done
    fi
    build address "${names[@]/#/tests/fuzz/fuzz_}"
    say "fuzzing ${names[*]}"
    for_each run_fuzzer "${names[@]}"
}
