# trial, and what history, explain and report make of it. The program sleeps far
# longer in one order than any load delays a launch.
# shellcheck disable=SC2154 # bats sets $stderr
# shellcheck disable=SC2016 # scripts that are written out
load ../cluster/helpers
load ../command/helper

setup_file() {
    cluster_up --nodes 2 --cores 2
    # Ranks 0 and 2 talk, and so do 1 and 3.
    printf '%s\n' from,to,bytes 0,2,1000000 1,3,1000000 | put alice pairs.csv
}

teardown_file() {
    cluster_down
}

STEP=(srun -N 2 -n 4 --topoaware-profile=pairs.csv)

# program NAME: rank 1, which block order puts on n1, runs standard input.
program() {
    { echo '#!/bin/sh' && echo '[ "$SLURM_PROCID" = 1 ] || exit 0' &&
        echo 'echo "$SLURMD_NODENAME" >>"$0.ran"' && cat; } | put alice "$1"
}

trial() {
    alice salloc -Q -N 2 -n 4 topoaware trial "$@"
}

runs_of() {
    alice cat "$1.ran" | tr -cd 0-9
}

@test "a gain is measured, kept and drawn" {
    program '<b>gains' <<<'echo chatter; [ "$SLURMD_NODENAME" = n2 ] || sleep 1.5'
    run -0 --separate-stderr trial --rounds 5 --json -- "${STEP[@]}" './<b>gains'
    contains "${stderr_lines[0]}" 'runs the program 11 times'
    same "$(grep -c chatter <<<"$stderr")" 11
    same "$(runs_of '<b>gains')" 22112211221
    same "$(jq -c '[.verdict, .ratio < 0.7, .ratio_high < 1]' <<<"$output")" \
        '["faster",true,true]'
    local step
    step=$(jq -r '"\(.job).\(.step)"' <<<"$output")
    same "$(field '.trials | map(.verdict)' alice topoaware history --json '<b>gains')" \
        '["faster"]'
    contains "$(alice topoaware history './<b>gains')" 'no fair comparison'
    contains "$(alice topoaware explain "$step")" 'on these nodes, by a trial: faster'
    run -0 alice topoaware report --step "$step"
    contains "$output" 'Reordering is measurably faster'
    contains "$output" '<td colspan="5">trial: faster'
    [[ $output != *'<b>gains'* ]]
}

@test "a loss switches the order off, until another trial" {
    program loses <<<'[ "$SLURMD_NODENAME" = n1 ] || [ -e loses.mended ] || sleep 1.5'
    run -0 --separate-stderr trial --rounds 5 --json -- "${STEP[@]}" ./loses
    same "$(jq -r .verdict <<<"$output")" slower
    run -0 alice "${STEP[@]}" --distribution=topoaware ./loses
    contains "$output" 'keeping block order: a trial in job'
    [[ $(runs_of loses) == *1 ]]
    alice touch loses.mended
    trial --rounds 5 -- "${STEP[@]}" ./loses
    alice "${STEP[@]}" --distribution=topoaware ./loses
    [[ $(runs_of loses) == *2 ]]
}

@test "with no better order, the program runs once" {
    program content </dev/null
    run -0 --separate-stderr trial --json -- srun -N 2 -n 4 \
        --topoaware-profile=stencil:4,periodic=no ./content
    same "$(jq -c '[.verdict, .ratio]' <<<"$output") $(runs_of content)" \
        '["no better order",null] 1'
}

@test "a run that fails, or gets no order, is no result" {
    program fails <<<'[ "$(wc -l <"$0.ran")" -lt 3 ]'
    refuses 1 'no result: the command failed with status 1' \
        trial --json -- "${STEP[@]}" ./fails
    same "$(runs_of fails)" 221
    same "$(field .trials alice topoaware history --json fails)" '[]'
    refuses 1 'no result: the order was not applied: absent' \
        trial -- srun -n 4 --topoaware-profile=absent true
    refuses 1 'no step that topoaware could order' trial -- "${STEP[@]}" -m cyclic true
    refuses 1 'one allocation' alice topoaware trial -- "${STEP[@]}" true
}

@test "every run reads the same input" {
    program reads <<<'head -n 30000 | cksum >>reads.sums'
    alice salloc -Q -N 2 -n 4 bash -c 'seq 30000 >numbers
        topoaware trial --rounds 1 -- "$@" <numbers &&
            topoaware trial --rounds 1 -- "$@" < <(seq 30000; exec sleep 100 2>&-)
        status=$?; kill $!; exit $status' - "${STEP[@]}" --input=1 ./reads
    same "$(alice uniq -c reads.sums | xargs)" "6 $(seq 30000 | cksum)"
}

@test "an interrupt ends the run and the trial" {
    program hangs <<<'sleep 100'
    run -0 alice salloc -Q -N 2 -n 4 bash -c 'topoaware trial -- "$@" &
        until [ -s hangs.ran ]; do sleep 0.05; done
        kill -INT $!; wait $!; echo "status $?"
        srun -N 2 -n 4 --immediate=30 true' - "${STEP[@]}" ./hangs
    contains "$output" 'no result: stopped by signal 2'
    contains "$output" 'status 130'
    same "$(runs_of hangs)" 2
}
