#!/usr/bin/env bats
# topoaware cores: the bytes between the parts of a node.

load helper

NODE='package:2 numa:2 core:2 pu:2'
RING=(--profile 'stencil:8,bytes=10')

setup() {
    command_setup
}

between() {
    field '[.bytes_between[][]] | join(" ")' topoaware cores --json "$@"
}

@test "a ring is cut least, from XML of both versions as from a description" {
    lstopo-no-graphics --input "$NODE" new.xml
    lstopo-no-graphics --input "$NODE" --export-xml-flags v1 old.xml
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' new.xml; } >windows.xml
    for node in "synthetic:$NODE" "synthetic:$(lstopo-no-graphics --input new.xml --of synthetic)" \
        new.xml old.xml windows.xml; do
        same "$(between "${RING[@]}" --node "$node")" \
            '160 40 40 160 80 80 160 80 80'
    done
    run -0 topoaware cores "${RING[@]}" --node new.xml
    contains "$output" 'sockets 2, NUMA nodes 4, caches 4, cores 8, threads 16'
    contains "$output" '-75%'
}

@test "a hostfile decides which ranks share a node" {
    printf 'n%s\n' 1 1 1 1 2 2 2 2 >hosts
    same "$(between "${RING[@]}" --node "synthetic:$NODE" --hostfile hosts \
        --cores-per-task 2)" '120 40 40 120 120 120 120 120 120'
}

@test "bad input is named" {
    lstopo-no-graphics --input "$NODE" --of xml | head -c 900 >cut.xml
    refuses 1 "cut.xml: not hwloc's XML, or cut short" \
        topoaware cores "${RING[@]}" --node cut.xml
    lstopo-no-graphics --input "$NODE" --of xml | sed '/"PU"/d' >bare.xml
    refuses 1 'bare.xml: it has no CPUs' topoaware cores "${RING[@]}" --node bare.xml
    for set in complete_cpuset complete_nodeset; do
        lstopo-no-graphics --input "$NODE" --of xml | sed "s/ $set=[^ ]*//" >edited.xml
        refuses 1 "edited.xml:4: the object has no $set" \
            topoaware cores "${RING[@]}" --node edited.xml
    done
    for node in 'core:5000 pu:5000' 'core:+5000 pu:+5000' 'pu:2(indexes=0,4000000000)'; do
        refuses 1 'of at most 8192 CPUs' \
            topoaware cores "${RING[@]}" --node "synthetic:$node"
    done
    refuses 1 'its 4 cores hold only 4' \
        topoaware cores "${RING[@]}" --node synthetic:pu:4 --tasks-per-node 8
    refuses 2 'leave out' topoaware cores "${RING[@]}" --hostfile h --ranks 8
}
