#!/usr/bin/env bats
# Placement inside the node, with the masks that task/affinity makes for two
# sockets of four cores. The kernel is a stand-in; binding_kernel.bats has the
# real one.
# shellcheck disable=SC2016,SC2154 # scripts expand in the cluster; bats sets output

load plugin/helpers

# As on many Xeons, even CPUs are on one socket and odd ones on the other.
NODE='package:2 numa:1 core:4 pu:2(indexes=0,8,2,10,4,12,6,14,1,9,3,11,5,13,7,15)'
FULL=(-N2 -n16 --ntasks-per-core=1)
TEAMS=(-m topoaware --topoaware-profile=teams.mtx)

setup_file() {
    local folder=$BATS_FILE_TMPDIR pairs=() a b
    cc -D_GNU_SOURCE -shared -fPIC -o "$folder/affinity.so" \
        "$BATS_TEST_DIRNAME/binding/affinity.c"
    cat >"$folder/hook" <<END
print_node_shape() { echo Sockets=2 CoresPerSocket=4 ThreadsPerCore=2 Gres=gpu:1; }
hook_head() {
    ln -s /dev/null /run/cluster/etc/gpu0
    echo 'Name=gpu File=/run/cluster/etc/gpu0' >/run/cluster/etc/gres.conf
}
hook_node() { export LD_PRELOAD='$folder/affinity.so' HWLOC_SYNTHETIC='$NODE'; }
END
    plugin_cluster_up --nodes 2 --affinity --hook "$folder/hook" \
        --share "$folder" --conf GresTypes=gpu
    alice cp "$BATS_TEST_DIRNAME/binding/cpus" .
    put alice programs <<<'* ./cpus'
    # Four teams, such as 0, 1, 8 and 9: neither runs nor turns keep one whole.
    for a in {0..15}; do
        for ((b = 0; b < a; b++)); do
            ((a / 2 % 4 != b / 2 % 4)) || pairs+=("$a:$b")
        done
    done
    profile 16 "${pairs[@]}" | put alice teams.mtx
}

teardown() { plugin_settings; }
teardown_file() { cluster_down; }

# The last launch's sets: node by node, in the order of the ranks.
sets() {
    sort -k2,2 -k1,1n <<<"$output" | cut -d' ' -f2-
}

# How many sockets the teams take up together: 4 at best.
team_sockets() {
    awk '{ print int($1 / 2) % 4, $2, $3 % 2 }' <<<"$output" | sort -u | wc -l
}

# permutes OPTION...: each team gets a socket, out of Slurm's own sets.
permutes() {
    launch srun "${FULL[@]}" "$@"
    local slurms
    slurms=$(sets | sort)
    launch srun "${FULL[@]}" "${TEAMS[@]}" "$@"
    same "$(sets | sort)" "$slurms" && same "$(team_sockets)" 4
}

# leaves COMMAND...: where it says SRUN, the ranks move but the sets do not.
leaves() {
    local line="$*" slurms
    launch sh -c "${line/SRUN/srun ${FULL[*]}}"
    slurms=$(sets)
    launch sh -c "${line/SRUN/srun ${FULL[*]} ${TEAMS[*]}}"
    said 'hop-bytes -' && same "$(sets)" "$slurms" && same "$(team_sockets)" 8
}

@test "ranks that talk share a socket, and only Slurm's sets are used" {
    permutes ./cpus
    same "$(sets | sort -u | wc -l)" 16
    permutes --hint=nomultithread --export=NONE --multi-prog programs
}

@test "a step on part of one node is ordered too, and stays on that part" {
    profile 4 0:3 1:2 | put alice part.mtx
    local step=(srun -N1 -n4 --ntasks-per-socket=2 --ntasks-per-core=1) slurms
    launch "${step[@]}" ./cpus
    slurms=$(sets | sort)
    launch "${step[@]}" -m topoaware --topoaware-profile=part.mtx ./cpus
    same "$(sets | sort)" "$slurms"
    [[ $(sets | awk '{ printf "%d", $2 % 2 }') =~ ^(0110|1001)$ ]]
}

@test "heavy ranks that talk get no more of a NUMA domain than Slurm gave them" {
    local files=$BATS_TEST_TMPDIR
    profile 8 0:1 1:2 2:3 0:3 4:5 5:6 6:7 4:7 >"$files/rings.mtx"
    "$TOPOAWARE_BUILD/tests/system/binding/weigh" "$files/rings.mtx" 0 1 2 3 \
        >"$files/heavy"
    put alice rings.mtx <"$files/rings.mtx"
    put alice heavy <"$files/heavy"
    local step=(srun -N1 -n8 --ntasks-per-core=1 -m topoaware)
    launch "${step[@]}" --topoaware-profile=./rings.mtx ./cpus
    same "$(sets | awk '{ printf "%d", $2 % 2 }')" 00001111
    launch "${step[@]}" --topoaware-profile=./heavy ./cpus
    same "$(sets | awk '{ printf "%d", $2 % 2 }')" 00110011
    # Each ring is cut twice, where Slurm cuts it four times.
    same "$(topoaware cores --profile "$files/heavy" --node "synthetic:$NODE" --json |
        jq '.bytes_between.numa_nodes | .slurm_cyclic / .topoaware')" 2
}

@test "an explicit --cpu-bind wins" {
    leaves SRUN --cpu-bind=cores ./cpus
    leaves SRUN --multi-prog --cpu-b=threads programs
    leaves SLURM_CPU_BIND=cores SRUN ./cpus
}

@test "so does a choice of how to deal ranks to sockets" {
    launch srun "${FULL[@]}" "${TEAMS[@]}" -m topoaware:block ./cpus
    same "$(sets | awk '{ printf "%d", $2 % 2 }')" 0000111100001111
}

@test "GPUs and memory binding leave the cores alone" {
    leaves SRUN --gres=gpu:1 --topoaware-move=ranks ./cpus
    leaves SRUN --mem-bind=local ./cpus
}

@test "so do bind=no and a description that cannot be read" {
    plugin_settings bind=no
    leaves SRUN ./cpus
    plugin_settings hwloc_xml=/nonexistent
    leaves SRUN ./cpus
    grep -q "keeping Slurm's CPU binding: .*/nonexistent" "$CLUSTER/log/n1.slurmd"
}
