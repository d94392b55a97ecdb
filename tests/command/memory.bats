#!/usr/bin/env bats
# When any one allocation fails, a command gives its usual result or an error:
# never a crash, and never another result.

load helper

setup_file() {
    cc -shared -fPIC -o "$BATS_FILE_TMPDIR/scarce.so" "$BATS_TEST_DIRNAME/scarce.c"
}

setup() { command_setup; }

MACHINES=$BATS_TEST_DIRNAME/../../etc/machines

# starve ARGUMENT...: fail, in turn, each of the command's allocations.
starve() {
    local preload=LD_PRELOAD=$BATS_FILE_TMPDIR/scarce.so count n code refusals=0
    env "$preload" ALLOCATIONS=count topoaware "$@" >wanted
    count=$(<count)
    for ((n = 1; n <= count; n++)); do
        code=0
        env "$preload" FAIL_ALLOCATION=$n topoaware "$@" >got 2>why || code=$?
        if [ "$code" = 1 ] && [ -s why ]; then
            refusals=$((refusals + 1))
        elif [ "$code" != 0 ] || ! cmp -s got wanted; then
            echo "allocation $n: exit $code: $(<why)"
            return 1
        fi
    done
    [ "$refusals" -gt 0 ]
}

@test "map" {
    starve map --profile stencil:6x4,shuffle=1 --machine "$MACHINES/tree.yaml" \
        --nodes 'n[001,009,040,070]' --effort fast --threads 1
}

@test "score" {
    topoaware profile export multigrid:4x4 >traffic.mtx
    printf '%s\n' 'SwitchName=a Nodes=n[1,3]' 'SwitchName=b Nodes=n[2,4]' \
        'SwitchName=top Switches=a,b' >topology.conf
    starve score --profile traffic.mtx --machine topology.conf --nodes 'n[1-4]' --json
}

@test "machine import" {
    starve machine import "$MACHINES/graph.yaml"
}

@test "profile show and export" {
    topoaware profile add halo stencil:4x4x2
    starve profile show halo --json
    starve profile export halo
}
