#!/usr/bin/env bats
# Which application a recording belongs to, and what the store keeps of it.
# The plugin's child looks profiles up here, with no mapd behind it.
# shellcheck disable=SC2154 # use() sets launch and program
# shellcheck disable=SC2030,SC2031 # each test has its own environment
# shellcheck disable=SC2016 # scripts that are written out

load helper
load recording

setup() {
    recording_setup
    use openmpi
    export TOPOAWARE_PROFILE_PATH=$PWD/site
    cp "$program" app
    { cat app && echo another build; } >other
    chmod +x other
}

# keep NAME RANKS COMMAND...: record it.
keep() {
    topoaware record --name "$1" -- "${launch[@]}" -n "${@:2}"
}

# found COMMAND...: the profile of a step with four ranks, or why it has none.
found() {
    field 'if .cause == "daemon" then .profile else .refusal end' \
        "$TOPOAWARE_BUILD/tests/mapd/step" --socket "$BATS_TEST_TMPDIR/none" \
        ${NAMED:+--profile "$NAMED"} -- "$@"
}

finds() {
    same "$(found "${@:2}")" "$1" || { echo "for ${*:2}" >&2 && false; }
}

finds_none() {
    contains "$(found "$@")" "no profile for" || { echo "for $*" >&2 && false; }
}

script() {
    { echo '#!/bin/bash' && cat; } >"$1"
    chmod +x "$1"
}

held() {
    field "[.profiles[] | select(.scope == \"user\") | $1] | sort" \
        topoaware profile list --json "${@:2}"
}

bytes_of() {
    field .bytes topoaware profile show --json "$@"
}

@test "an executable is found when copied or rebuilt, but not by its name" {
    mkdir one two
    cp app one/a.out
    cp other two/a.out
    keep it 4 one/a.out ring
    finds it one/a.out ring
    finds it ./app ring
    finds_none two/a.out ring
    echo rebuilt >>one/a.out
    finds it one/a.out ring
    contains "$(found one/a.out ring 2)" "it was recorded with other arguments"
    NAMED=it finds it one/a.out ring 2
}

@test "arguments that differ only after the first 4 kB differ" {
    keep it 4 ./app ring "$(seq -s, 2000)" a
    finds it ./app ring "$(seq -s, 2000)" a
    finds_none ./app ring "$(seq -s, 2000)" b
}

@test "it is found behind wrappers, and not where it is only mentioned" {
    keep it 4 ./app ring
    script pass <<'END'
set -eu
if [ "${SLURM_LOCALID:-0}" = 0 ]; then echo "starting $1" >&2; fi
export CUDA_VISIBLE_DEVICES=$((SLURM_LOCALID % 4)) # one each
exec "$@" 2>&1
END
    script second <<<'shift; "$@"'
    script inside <<<'cd ..; P=./app; numactl -l $P "$1" >log'
    script either <<<'case $1 in a) ./app ring ;; b) ./other ring ;; esac'
    script chosen <<<'P=./other; [ "$1" = a ] && P=./app; exec $P ring'
    mkdir below
    finds it env -u A B=1 numactl -N 0 --membind=0 taskset -c 0 ./app ring
    finds it bash -c 'ulimit -s unlimited && exec ./app "ring"'
    finds it sh -ec '"$0" "$@"' ./app ring
    finds it ./pass ./app ring
    finds it bash pass env ./pass "$PWD/app" ring
    finds it ./second ./other ./app ring
    finds it env -C below ../inside ring
    finds_none cp ./app ring
    finds_none ./pass ./other ./app ring
    finds_none ./second ./app ./other ring
    finds_none bash -c 'echo ./app ring'
    finds_none bash -c './app ring; ./other ring'
    finds_none ./either b
    finds_none ./chosen b
}

@test "a wrapper that cannot be followed is known by how it was started" {
    script hide <<<'exec "$(echo "./$WHICH")" ring'
    export WHICH=app
    topoaware record --name it -- mpiexec.openmpi -n 4 ./hide
    finds it ./hide
    finds it ./app ring
    WHICH=other finds_none ./hide
    mkdir below
    finds_none env -C below ../hide
}

@test "an interpreter's application is its script or module" {
    command -v mpicc.openmpi >/dev/null || skip "no mpicc.openmpi"
    mpicc.openmpi -shared -fPIC -o work.so -xc - <<'END'
#include <mpi.h>
void work(void) {
    int value = 0;
    MPI_Init(0, 0);
    MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD);
    MPI_Finalize();
}
END
    local code="import ctypes; ctypes.CDLL('./work.so').work()"
    mkdir below
    printf '#!/usr/bin/env python3\n%s\n' "$code" >solver.py
    echo pass | tee other.py >below/solver.py
    chmod +x solver.py
    keep it 4 python3 solver.py 7
    same "$(held '[.executable, .arguments]')" '[["solver.py","7"]]'
    finds it python3 -u -W ignore "$PWD/solver.py" 7
    finds it ./solver.py 7
    finds it sh -c 'python3 solver.py 7'
    finds it python3 -m solver 7
    finds it python3 -m mpi4py solver.py 7
    finds_none python3 other.py 7
    finds_none python3 other.py solver.py 7
    finds_none env -C below python3 solver.py 7
    keep inline 4 python3 -c "$code"
    finds inline python3 -c "$code"
    finds_none python3 -c pass
}

@test "so it is for other interpreters, with their own options" {
    local name
    # Stand-ins: the program under their names, with a script called "ring".
    echo one >ring
    echo two >window
    for name in julia Rscript perl5.36 ruby lua5.4; do
        cp app "$name"
    done
    keep it 4 ./julia ring 7
    same "$(held '[.executable, .arguments]')" '[["ring","7"]]'
    finds it ./julia -t 4 --project=. ring 7
    finds it ./Rscript --vanilla ring 7
    finds it ./perl5.36 -I lib -w ring 7
    finds it ./ruby -r json ring 7
    finds it ./lua5.4 -l mpi ring 7
    finds_none ./julia window 7
    finds_none ./julia -L ring window 7
    finds_none ./perl5.36 -e ring 7
}

@test "coupled programs are not taken for rank 0's" {
    keep it 1 ./app ring : -n 3 ./other ring
    finds_none ./app ring
    NAMED=it finds it ./app ring
}

@test "--for covers every program of that name, with any arguments" {
    topoaware record --name it --for other -- "${launch[@]}" -n 4 ./app ring
    finds it /opt/other 1
    finds it env ./other 2
    finds_none ./app ring
    finds_none cp other x
}

@test "a name holds several sizes and programs" {
    keep it 4 ./app ring
    keep it 2 ./app ring
    same "$(bytes_of it --ranks 4) $(bytes_of it --ranks 2)" "10000 3000"
    finds it ./app ring
    keep it 4 ./other window
    same "$(held '[.id, .ranks]')" '[["it@1",4],["it@2",2],["it@3",4]]'
    finds it@1 ./app ring
    NAMED=it finds it@1 ./app ring 2
    contains "$(NAMED=it found true)" "it holds several other programs"
    run -0 topoaware profile show it --ranks 4
    contains "$output" "it holds 2 profiles, and this is it@3, for other"
    topoaware profile remove it --ranks 2
    topoaware profile remove it@1
    same "$(held .id)" '["it@3"]'
    topoaware profile remove it
    same "$(held .id --all)" '[]'
}

@test "a run that fails displaces nothing, and is kept" {
    keep it 2 ./app ring
    run -3 keep it 2 ./app leave late
    contains "$output" "the job failed, and a complete profile has that name"
    same "$(held .failed --all) $(bytes_of it)" "[false] 3000"
    local command=${output##*run: }
    $command
    same "$(bytes_of it)" 2000
    run -3 keep it 3 ./app leave late
    same "$(field .ranks topoaware profile show --json it)" 2
}

@test "a run that failed decides an order only if it is named" {
    local way
    for way in late exit abort; do
        run -3 keep it 4 ./app leave "$way"
        contains "$(found ./app leave "$way")" "it is from a run that failed"
        NAMED=it finds it ./app leave "$way"
        topoaware profile remove it
    done
}

@test "a replacement is announced, and can be undone" {
    keep it 2 ./app window
    run -0 topoaware record -q --name it --paused -- "${launch[@]}" -n 2 ./app window
    contains "$output" "to undo that, run: topoaware profile restore it@2"
    same "$(bytes_of it) $(bytes_of it@2)" "24 26"
    topoaware profile restore it
    same "$(bytes_of it) $(held .replaced --all)" "26 [false,true]"
}

@test "writers at the same moment lose nothing" {
    local i writers=()
    for i in {1..12}; do
        topoaware profile add it "stencil:4,bytes=$i" --for "app$((i % 3))" &
        writers+=($!)
    done
    wait "${writers[@]}"
    same "$(held .executable)" '["app0","app1","app2"]'
    same "$(for i in {1..12}; do bytes_of "it@$i"; done | sort -u | wc -l)" 12
    contains "$(found app1)" it
}

@test "a lookup opens no other program's profile, and sees one copied in" {
    command -v strace >/dev/null || skip "strace is not installed"
    topoaware profile add mine stencil:4 --for app
    topoaware profile add theirs stencil:4 --for other
    strace -f -o calls -e trace=file "$TOPOAWARE_BUILD/tests/mapd/step" \
        --socket "$PWD/none" ./app
    grep -q mine.profile calls
    run -1 grep theirs.profile calls
    cp "$BATS_TEST_DIRNAME/format-1/profiles/given.profile" "$TOPOAWARE_HOME/profiles"
    finds given solver
}

@test "a site's profile has the application, and no command line" {
    keep mine 4 ./app ring --token=hunter2 --password swordfish -n 4
    (umask 077 && topoaware profile add --site public mine)
    topoaware profile add --site named mine --for app
    run -1 grep -rE "hunter2|swordfish|ring|$PWD" site
    topoaware profile remove --site named
    export TOPOAWARE_HOME=$PWD/somebody
    same "$(find site ! -perm -o=r ! -name lock)" ""
    same "$(field .arguments topoaware profile show --json public)" null
    # Right and wrong guesses of a secret look the same.
    finds public ./app ring --token=hunter2 --password swordfish -n 4
    finds public ./app ring --token=own --password 'my own' -n 4
    finds_none ./app ring --token=hunter2 --password swordfish -n 0
    finds_none ./other ring --token=hunter2 --password swordfish -n 4
}

# Release 0.1.0 wrote the folder format-1.
@test "a home of format 1 opens whole, and is found where that is safe" {
    cp -r --no-preserve=mode "$BATS_TEST_DIRNAME/format-1" "$TOPOAWARE_HOME"
    for _ in before_an_index with_one; do
        same "$(entries old | paste -sd,)" '0 1 1000,1 2 2000,2 3 3000,3 0 4000'
        finds old ./app ring hunter2
        finds old env ./app ring hunter2
        finds_none ./app ring
        finds given ./solver any thing
        contains "$(found ./a.out ring)" "nameless may be another a.out's"
        topoaware profile add more stencil:2
    done
    topoaware record --name saved --recover
    same "$(entries saved)" "$(entries old)"
    finds saved ./app ring saved
}

@test "publishing a site's profile of format 1 again hides its arguments" {
    cp -r --no-preserve=mode "$BATS_TEST_DIRNAME/format-1/profiles" site
    topoaware profile add --site old old
    run -1 grep hunter2 site/old.profile
    same "$(stat -c %a site/old@2.replaced)" 600
    finds old ./app ring hunter2
}
