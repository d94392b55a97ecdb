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

# blocks KEY SIZE...: domains of so many nodes, whose names go round them.
blocks() {
    local lists=() left=("${@:2}") n=0 more=yes i
    while [ "$more" ]; do
        more=''
        for i in "${!left[@]}"; do
            ((left[i] > 0)) || continue
            lists[i]+=,n$((n += 1)) left[i]=$((left[i] - 1)) more=yes
        done
    done
    for i in "${!lists[@]}"; do echo "$1=b$i Nodes=${lists[i]#,}"; done
}

@test "racks of 18, 18, 18 and 10 split one group of eight nodes, where sorting splits three" {
    local job=(--profile 'training:pp=2,dp=128,ep=32' --nodes 'n[1-64]' --json)
    blocks BlockName 18 18 18 10 >racks.conf
    topoaware machine import racks.conf >racks.yaml
    same "$(field .after.split_groups topoaware map "${job[@]}" --machine racks.conf \
        --algorithm topology)" 3
    same "$(field .after.split_groups topoaware map "${job[@]}" --machine racks.conf)" 1
    same "$(field .after.split_groups topoaware map "${job[@]}" --machine racks.yaml)" 1
}

@test "no order splits fewer groups over blocks, however tasks share the GPUs" {
    local round a b c d
    RANDOM=1
    for round in {1..8}; do
        a=$((1 + RANDOM % 7)) b=$((1 + RANDOM % 7)) c=$((1 + RANDOM % 7)) d=$((24 - a - b - c))
        blocks BlockName $a $b $c $d >racks.conf
        same "$(field '.after.split_groups // 0' topoaware map --json --machine racks.conf \
            --profile training:tp=16,pp=2,dp=3 --nodes 'n[1-24]' \
            --tasks-per-node $((round % 2 ? 1 : 4)))" $((6 - a / 4 - b / 4 - c / 4 - d / 4))
    done
}

@test "no job gets a busier link than in topology order, nor 2% more hop-bytes" {
    local job a b
    RANDOM=2
    for job in pp=4,dp=32,ep=8 tp=8,pp=4,dp=4 tp=8,dp=16,layout=torchtitan tp=4,cp=4,pp=2,dp=4 \
        tp=8,pp=8,dp=2,vpp=2 pp=2,dp=64,shard=16; do
        a=$((1 + RANDOM % 7)) b=$((1 + RANDOM % 7))
        { blocks SwitchName $a $b $((16 - a - b)) && echo 'SwitchName=top Switches=b[0-2]'; } >tree.conf
        topoaware map --json --profile "training:$job" --machine tree.conf --nodes 'n[1-16]' >ours
        topoaware map --json --profile "training:$job" --machine tree.conf --nodes 'n[1-16]' \
            --algorithm topology >sorted
        jq --exit-status --slurp 'map(.after) | .[0].hop_bytes < 1.02 * .[1].hop_bytes
            and .[0].max_congestion <= .[1].max_congestion' ours sorted
    done
}

# Adapter k of each node is on leaf k of its unit. The units have the nodes of
# the switches in topology.conf.
rails() {
    local k
    for k in 0 1 2 3; do
        echo "SwitchName=a$k Nodes=n[1,3,5,7]"
        echo "SwitchName=b$k Nodes=n[2,4,6,8]"
        if [ "$1" = joined ]; then
            echo "SwitchName=spine$k Switches=a[0-3],b[0-3]"
        else
            echo "SwitchName=spine$k Switches=a$k,b$k"
        fi
    done
}

@test "the leaves of a rail-optimised unit count as one, with or without a shared spine" {
    local spine job
    for spine in joined apart; do
        rails $spine >rails.conf
        for job in "$JOB" training:pp=4,dp=8,params=1m,hidden=4096,layers=4; do
            same "$(field .after.hop_bytes topoaware map --json --profile "$job" \
                --machine rails.conf --nodes 'n[1-8]')" \
                "$(field .after.hop_bytes topoaware map --json --profile "$job" "${PROBLEM[@]}")"
        done
        same "$(topoaware map --profile "$JOB" --machine rails.conf --nodes 'n[1-8]' \
            --algorithm topology | uniq | xargs)" 'n1 n3 n5 n7 n2 n4 n6 n8'
    done
}
