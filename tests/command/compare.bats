#!/usr/bin/env bats
# topoaware compare, and the papers' methods through map.

load helper

setup() {
    command_setup
    cat >tree.yaml <<EOF
network: tree
fanout: [4, 4, 2]
bandwidth: [25, 50]
node_bandwidth: 12.5
nodes: n[0-31]
EOF
    problem=(--profile stencil:16x16 --machine tree.yaml --nodes 'n[0-31]')
}

@test "compare runs every method, block first" {
    run -0 field '[.methods[].algorithm] | join(" ")' \
        topoaware compare "${problem[@]}" --effort fast --json
    same "$output" "block auto topology cyclic random scotch greedy greedy-wh greedy-mc \
greedy-mmc spectral0 spectral1 rcm njtree0 njtree1 setmatch mpipp blocked-node \
blocked-drawer blocked-supernode random-node random-drawer"
}

@test "the table has ratios to block and the chosen columns" {
    run -0 topoaware compare "${problem[@]}" --algorithms blocked-node --metrics icv,TV
    same "$(awk 'NR <= 3 { print $1, $2, $3 }' <<<"$output")" "Algorithm ICV TV
block 1.000 1.000
blocked-node 0.667 1.000"
}

@test "a method's figures are those that score gives its placement" {
    topoaware map "${problem[@]}" --algorithm greedy-wh --set candidates=2 >placed
    run -0 field 'del(.version, .ranks, .nodes)' \
        topoaware score --profile stencil:16x16 --machine tree.yaml --hostfile placed --json
    local keys='{hop_bytes, max_congestion, hop_messages, d: .link_classes[2].histogram}'
    same "$(field ".methods[1] | $keys" topoaware compare "${problem[@]}" \
        --algorithm greedy-wh:candidates=2 --json)" "$(jq --compact-output "$keys" <<<"$output")"
}

@test "version 1 of the JSON keeps its keys" {
    topoaware compare "${problem[@]}" --algorithms rcm --json >out.json
    same "$(jq --compact-output '[.version, .ranks, .nodes, .skipped]' out.json)" '[1,256,32,[]]'
    same "$(jq '.methods[1] | .cut_short == false and .seconds > 0' out.json)" true
    local key
    for key in hop_bytes hop_messages max_congestion max_message_congestion \
        average_congestion average_message_congestion internode_bytes internode_messages \
        max_node_received_bytes max_node_received_messages total_bytes total_messages \
        max_rank_sent_bytes max_rank_sent_messages fabric_hop_bytes max_fabric_congestion \
        max_fabric_message_congestion bytes_over_bandwidth; do
        jq --exit-status --arg key "$key" \
            '.methods | (.[1].relative[$key] * .[0][$key] / .[1][$key] - 1 | fabs) < 1e-9' out.json
    done
}

@test "a hostfile's own order has a row" {
    topoaware map "${problem[@]}" --algorithm blocked-node >placed
    run -0 field '.methods[1] | [.algorithm, .relative.internode_bytes < 0.7]' topoaware compare \
        --profile stencil:16x16 --machine tree.yaml --hostfile placed --algorithms block --json
    same "$output" '["given",true]'
}

@test "a method that does not apply is left out, with what it needs" {
    local flat=(--profile stencil:16x16 --machine none --nodes 'n[0-31]')
    run -0 field '[[.methods[].algorithm], .skipped[].reason]' \
        topoaware compare "${flat[@]}" --algorithms blocked-drawer,rcm --json
    contains "$output" '[["block","rcm"],"algorithm blocked-drawer needs a dragonfly'
    refuses 1 "needs a dragonfly" topoaware map "${flat[@]}" --algorithm blocked-drawer
}

@test "a hopelessly slow method does not hang it" {
    local large=(--profile stencil:128x128 --machine tree.yaml --nodes 'n[0-31]' --time-limit 0.01 --json)
    run -0 field '.skipped[].reason' topoaware compare "${large[@]}"
    contains "$output" "mpipp is too slow"
    run -0 field '.methods[1].cut_short' topoaware compare "${large[@]}" --algorithms mpipp
    same "$output" true
}

@test "indirect routing relieves the busiest D link" {
    cat >percs.yaml <<EOF
network: dragonfly
groups: 16
routers_per_group: 32
routers_per_drawer: 8
routing: direct
bandwidth: {drawer: 24, local: 5, global: 10}
node_bandwidth: 192
nodes: n[0-511]
EOF
    local percs=(--profile stencil:128x128 --machine percs.yaml --nodes 'n[0-511]' --json)
    local busiest='[.methods[].link_classes[] | select(.name == "global") | .max_messages | round]'
    same "$(field "$busiest" topoaware compare "${percs[@]}" --algorithms blocked-supernode)" "[128,32]"
    # Four flows of 128 messages share each link, spread over 14 supernodes.
    same "$(field "$busiest" topoaware compare "${percs[@]}" --algorithms block --routing indirect)" "[37]"
}

@test "pins hold for every method" {
    run -0 field '[.methods[].relative.hop_bytes] | unique' \
        topoaware compare "${problem[@]}" --pin 0-255 --effort fast --json
    same "$output" "[1]"
}

@test "bad lists and settings are refused" {
    refuses 2 "no algorithm is named 'gredy'" topoaware compare "${problem[@]}" --algorithms rcm,gredy
    refuses 2 "is empty" topoaware compare "${problem[@]}" --algorithms ,
    refuses 2 "at most 256 algorithms" topoaware compare "${problem[@]}" \
        --algorithms "$(printf 'rcm,%.0s' {0..256})"
    refuses 2 "no metric is named 'speed'" topoaware compare "${problem[@]}" --metrics WH,speed
    refuses 1 "algorithm rcm: no setting is named 'nbfs'" topoaware compare "${problem[@]}" \
        --algorithms greedy,rcm --set nbfs=1
    refuses 2 "--set needs a list" topoaware compare "${problem[@]}" --set nbfs=1
}

@test "all is the default list, as it is a list for report" {
    local names=('[.methods[].algorithm]' topoaware compare --json --machine none
        --profile stencil:4x2 --nodes 'n[1-2]')
    same "$(field "${names[@]}" --algorithms all)" "$(field "${names[@]}")"
}
