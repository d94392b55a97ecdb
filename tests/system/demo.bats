#!/usr/bin/env bats
load ../cluster/helpers
load ../command/helper

@test "the demo learns, reorders and times LAMMPS, and leaves only its report" {
    local why
    why=$(cluster check 2>&1) || skip "$why"
    mkdir "$BATS_TEST_TMPDIR/kept" && cd "$BATS_TEST_TMPDIR/kept"
    run -0 "$BATS_TEST_DIRNAME/../cluster/demo"
    contains "$output" 'recording this run'
    contains "$output" 'topoaware: lmp: communication time -'
    contains "$output" 'The two runs agree'
    contains "$output" 'Reordered, the program took'
    same "$(ls -A)" demo-report.html
    grep -q '<svg' demo-report.html
}
