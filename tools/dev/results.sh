# Counting the results of ./dev's checks, and running them side by side.
# shellcheck shell=bash

# record passed|failed|skipped NAME
record() {
    printf '%s %s\n' "$1" "$2" >>"$RESULTS/all"
}

# A linter's finding is at the start of its output, and a fuzzer's at the end.
ends_of() {
    awk '{ line[NR] = $0 } END {
        for (i = 1; i <= NR; i++)
            if (i <= 40 || i > NR - 60) print line[i]
            else if (i == 41) print "..."
    }'
}

# check NAME COMMAND...: one result. Its output is shown only if it fails.
check() {
    local name=$1 output
    shift
    if output=$("$@" 2>&1 </dev/null); then
        record passed "$name"
    else
        record failed "$name"
        printf 'FAILED %s\n%s\n' "$name" "$(ends_of <<<"$output")"
    fi
}

# record_tap NAME TAP LOG STATUS SECONDS: the results of one test program.
record_tap() {
    local name=$1 tap=$2 log=$3 status=$4 lines
    lines=$(awk -v name="$name" '
        /^ok .*# skip/ { print "skipped " name ": " $0; next }
        /^ok / { print "passed " name }
        /^not ok / { print "failed " name ": " $0; failed = 1 }
        END { if (!failed && status) print "failed " name ": exit " status }
    ' status="$status" "$tap")
    [ -z "$lines" ] || printf '%s\n' "$lines" >>"$RESULTS/all"
    if [ "$status" -eq 0 ]; then
        printf '%-44s %4d tests %4d s\n' "$name" \
            "$(grep -c . <<<"$lines")" "$5"
    else
        printf 'FAILED %s\n%s\n' "$name" "$(grep -v '^ok ' "$log" | tail -n 150)"
    fi
}

# for_each FUNCTION ITEM...: call it for each item, $JOBS at a time.
for_each() (
    local function=$1 item running=0
    shift
    for item in "$@"; do
        if [ "$running" -eq "$JOBS" ]; then
            wait -n || true
            running=$((running - 1))
        fi
        { "$function" "$item" || record failed "$function $item"; } &
        running=$((running + 1))
    done
    wait
)

tally() {
    local passed failed skipped
    grep -v '^passed ' "$RESULTS/all" || true
    passed=$(grep -c '^passed ' "$RESULTS/all") || true
    failed=$(grep -c '^failed ' "$RESULTS/all") || true
    skipped=$(grep -c '^skipped ' "$RESULTS/all") || true
    rm -rf "$RESULTS"
    echo "$passed passed, $failed failed, $skipped skipped"
    [ "$failed" -eq 0 ] && [ $((passed + skipped)) -gt 0 ]
}

# Run a stage and end with the count, even if the stage stops early.
count_results() {
    RESULTS=$(mktemp -d "$WORK/results.XXXXXX")
    : >"$RESULTS/all"
    trap 'record failed "stopped early"; tally; exit 1' EXIT
    "$@"
    trap - EXIT
    say "took $SECONDS s"
    tally
}
