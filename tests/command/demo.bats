#!/usr/bin/env bats
# The demo where no cluster can start. tests/system/demo.bats runs it in full.
load helper

DEMO=$BATS_TEST_DIRNAME/../cluster/demo

setup() { command_setup; }

@test "without the right to namespaces, the demo says so and maps offline" {
    local without=()
    [ "$EUID" != 0 ] || without=(setpriv --bounding-set=-sys_admin --inh-caps=-sys_admin)
    run -0 "${without[@]}" "$DEMO"
    contains "${lines[0]}" 'No Slurm cluster can start'
    contains "${lines[0]}" namespaces
    contains "$output" 'hop-bytes -'
    # Each of the 32 ranks is shown once in each order.
    same "$(awk '/^s[01] / { for (i = 3; i <= NF; i++) print $i }' <<<"$output" |
        sort -n | uniq -c | grep -c '^ *2 ')" 32
    same "${lines[-1]}" "Report: $(pwd -P)/demo-report.html"
    grep -q '<svg' demo-report.html
}

@test "the demo refuses at once a report that it could not keep" {
    refuses 1 'cannot write' "$DEMO" nowhere/report.html
}
