# The stages of ./dev that run Check programs and bats files.
# shellcheck shell=bash

# These catch hangs, and say nothing about speed.
PROGRAM_LIMIT_S=1800

# run_unit_program PROGRAM, from $UNIT_BUILD and under UNIT_WRAPPER.
run_unit_program() {
    local name="$UNIT_LABEL ${1##*/}" start=$SECONDS status=0
    local log=$RESULTS/${name// /-}
    : >"$log.tap"
    env -C "$WORK/$UNIT_BUILD" srcdir="$ROOT" CK_TAP_LOG_FILE_NAME="$log.tap" \
        timeout --foreground "$PROGRAM_LIMIT_S" "${UNIT_WRAPPER[@]}" "./$1" \
        >"$log" 2>&1 </dev/null || status=$?
    record_tap "$name" "$log.tap" "$log" "$status" $((SECONDS - start))
}

# run_units LABEL BUILD AREA...: with no area, all of them.
run_units() {
    local programs area
    UNIT_LABEL=$1 UNIT_BUILD=$2
    shift 2
    mapfile -t programs < <(make_variable "$UNIT_BUILD" UNIT_TESTS)
    if [ $# -gt 0 ]; then
        programs=()
        for area in "$@"; do
            programs+=("tests/unit/test_$area")
        done
    fi
    [ "${#programs[@]}" -gt 0 ] || die "found no unit tests"
    build "$UNIT_BUILD" "${programs[@]}"
    for_each run_unit_program "${programs[@]}"
}

stage_unit() {
    UNIT_WRAPPER=(env)
    run_units unit release "$@"
}

stage_sanitize() {
    # Tests ask for more memory than there is, and expect a refusal.
    UNIT_WRAPPER=("${FIXED_LAYOUT[@]}" env UBSAN_OPTIONS=print_stacktrace=1
        ASAN_OPTIONS=allocator_may_return_null=1)
    run_units asan address "$@"
    # Whatever starts threads is tested in cases of this name.
    UNIT_WRAPPER=("${FIXED_LAYOUT[@]}" env CK_RUN_CASE=threads
        TSAN_OPTIONS=halt_on_error=1)
    run_units tsan thread "$@"
}

stage_valgrind() {
    UNIT_WRAPPER=(env CK_TIMEOUT_MULTIPLIER=20 valgrind --quiet
        "--suppressions=$ROOT/tools/dev/valgrind.supp"
        --error-exitcode=99 --leak-check=full --errors-for-leak-kinds=definite)
    run_units valgrind release "$@"
}

# run_bats_file FILE:PATTERN
run_bats_file() {
    local start=$SECONDS status=0 file=${1%%:*} pattern=${1#*:} log
    log=$(mktemp "$RESULTS/${file//\//-}.XXXXXX")
    "${BATS_WRAPPER[@]}" timeout --foreground "$PROGRAM_LIMIT_S" \
        bats --tap --print-output-on-failure --filter "${pattern:-.}" "$file" \
        >"$log" 2>&1 </dev/null || status=$?
    record_tap "${file#tests/}" "$log" "$log" "$status" $((SECONDS - start))
}

# run_bats FOLDER NAME[:PATTERN]...: with no name, all files, the largest first.
run_bats() {
    local folder=tests/$1 files=() name
    shift
    for name in "$@"; do
        [[ $name == *:* ]] || name+=:
        files+=("$folder/$(basename "${name%%:*}" .bats).bats:${name#*:}")
    done
    if [ $# -eq 0 ]; then
        mapfile -t files < <(ls -S "$folder"/*.bats)
        files=("${files[@]/%/:}")
    fi
    install_product
    for_each run_bats_file "${files[@]}"
}

stage_command() {
    install_mpis
    BATS_WRAPPER=(env)
    run_bats command "$@"
}

stage_system() {
    local why
    # Debian 12's bats takes a skip in setup_file for a failure.
    if ! why=$(with_cluster_rights tests/cluster/cluster check 2>&1); then
        record skipped "system: $why"
        return
    fi
    install_mpis
    install_apptainer
    install_pytorch
    BATS_WRAPPER=(with_cluster_rights)
    run_bats system "$@"
}

stage_package() {
    BATS_WRAPPER=(with_cluster_rights env "TOPOAWARE_SUITE=${TOPOAWARE_SUITE:-}")
    JOBS=1 run_bats package "$@"
}

# The system tests of Slurm 24.11, in a Debian 13 of their own. NAME... as for
# the stage "system".
stage_newer() {
    local inside=(with_cluster_rights tests/cluster/in-debian trixie "$WORK/trixie")
    local log=$RESULTS/newer status=0
    say "making a Debian 13"
    if ! "${inside[@]}" true >"$log" 2>&1 </dev/null; then
        record skipped "newer: cannot make a Debian 13: $(tail -n 1 "$log")"
        return
    fi
    "${inside[@]}" ./dev system "$@" >"$log" 2>&1 </dev/null || status=$?
    if [ "$status" -eq 0 ]; then
        record passed "newer"
        sed -n '/^system\//s/^/Debian 13: /p' "$log"
        sed -n 's/^skipped /&on Debian 13: /p' "$log" >>"$RESULTS/all"
    else
        record failed "newer"
        tail -n 100 "$log"
    fi
}

# retry_on_newer NAME...: the stage "newer" for these, and for each test so far
# that this Slurm was too old for. Its results take the place of those skips.
retry_on_newer() {
    local skip='^skipped system/(.*)\.bats: ok [0-9]+ (.*) # skip needs Slurm.*'
    local file title tests=()
    while read -r file title; do
        tests+=("$file:^${title//[^[:alnum:]]/.}\$")
    done < <(sed -En "s|$skip|\\1 \\2|p" "$RESULTS/all")
    stage_newer "$@" "${tests[@]}"
    if grep -qx 'passed newer' "$RESULTS/all"; then
        sed -Ei "\\|$skip|d" "$RESULTS/all"
    fi
}
