#!/usr/bin/env bats
load ../cluster/helpers
load ../command/helper

@test "the demo reorders LAMMPS, and leaves only its report" {
    local why
    why=$(cluster check 2>&1) || skip "$why"
    mkdir "$BATS_TEST_TMPDIR/kept" && cd "$BATS_TEST_TMPDIR/kept"
    run -0 "$BATS_TEST_DIRNAME/../cluster/demo"
    contains "$output" 'topoaware: melt: communication time -'
    contains "$output" 'The two runs agree'
    contains "$output" 'from an emulated network'
    same "$(ls -A)" demo-report.html
    grep -q '<svg' demo-report.html
}
