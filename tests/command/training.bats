#!/usr/bin/env bats
# Training jobs in the commands.
load helper

# Odd nodes are under one switch, and even ones under the other.
setup() {
    command_setup
    printf '%s\n' 'SwitchName=a Nodes=n[1,3,5,7]' 'SwitchName=b Nodes=n[2,4,6,8]' \
        'SwitchName=top Switches=a,b' >topology.conf
    PROBLEM=(--machine topology.conf --nodes 'n[1-8]')
    JOB=training:tp=2,pp=2,dp=8,params=7b,batch=16
}

@test "whole nodes move, and the first keeps rank 0" {
    topoaware map --profile "$JOB" "${PROBLEM[@]}" >hosts
    same "$(uniq -c hosts | awk '{ printf "%s", $1 }')" 44444444
    same "$(head -1 hosts)" n1
    same "$(uniq hosts | head -4 | sort | xargs)" "n1 n3 n5 n7"
    same "$(field .move topoaware map --json --profile "$JOB" "${PROBLEM[@]}")" nodes
    same "$(field .move topoaware map --json --profile "$JOB" "${PROBLEM[@]}" \
        --move ranks)" ranks
}

@test "the GPUs fold onto any tasks that share them evenly" {
    local tasks expected
    topoaware profile add llm "$JOB"
    topoaware profile export llm >gpus.mtx
    topoaware profile add matrix gpus.mtx --gpus
    expected=$(field .before.hop_bytes topoaware map --json --profile "$JOB" "${PROBLEM[@]}")
    for tasks in "$JOB 1" "llm 2" "llm:pp=2 1" "matrix 1"; do
        same "$(field .before.hop_bytes topoaware map --json "${PROBLEM[@]}" \
            --profile "${tasks% *}" --tasks-per-node "${tasks#* }")" "$expected"
    done
    refuses 1 "for 32 GPUs, which 24 tasks cannot share evenly" \
        topoaware map --profile llm "${PROBLEM[@]}" --tasks-per-node 3
    refuses 1 "for 32 ranks, not 8" \
        topoaware map --profile gpus.mtx "${PROBLEM[@]}" --tasks-per-node 1
}

@test "a report takes the pattern" {
    topoaware report --profile "$JOB" "${PROBLEM[@]}" -o report.html
    grep -q "$JOB" report.html
}
