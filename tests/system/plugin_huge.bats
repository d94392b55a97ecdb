#!/usr/bin/env bats
# A step far larger than the cluster, on nodes that have no slurmd.
# shellcheck disable=SC2016,SC2154 # scripts expand in the cluster; bats sets stderr

load plugin/helpers

# Once slurmctld finds that those nodes do not respond, it starts no job on them,
# nor a job's first step. So both come before all else.
setup_file() {
    plugin_cluster_up --cores 64 --ghosts 1023
    alice salloc --quiet --no-shell --no-kill -p ghosts -w 'n1,x[1-1023]' -n65536
    alice sh -c 'srun --jobid="$(squeue -h -o %i)" -w n1 -N1 -n1 true'
}

teardown_file() { cluster_down; }

# Only n1's 64 ranks exist. srun never hears from the other nodes, so the ranks
# report through a file.
@test "65,536 ranks in random order launch under pmix, where the site allows it" {
    put alice huge.sh <<'END'
#!/bin/bash
: >peers.txt
# Each rank loads the whole job's map. On a busy machine PMIx's server then takes
# longer to greet the next than the 4 s that a client waits by default.
export PMIX_MCA_ptl_base_handshake_wait_time=600
srun --mpi=pmix --jobid="$1" -n65536 --overlap --no-kill -m topoaware \
    --topoaware-profile=stencil:65536 --topoaware-algorithm=random \
    --topoaware-time-limit=100 --topoaware-effort="$3" \
    sh -c "$2 >>peers.txt 2>&1 || echo failed: \$? >>peers.txt" 2>huge.log &
trap 'kill -KILL $!; head -n 20 huge.log peers.txt >&2; exit 1' TERM
until [ "$(wc -l <peers.txt)" -ge 64 ]; do sleep 0.1; done
kill -KILL $!
grep '^topoaware' huge.log >&2
cat peers.txt
END
    local job ranks
    job=$(alice squeue --noheader -p ghosts -o %i)
    alice sh -c 'cc -o peers "$1" $(pkg-config --cflags --libs pmix)' - "$FILES/peers.c"

    launch ./huge.sh "$job" 'echo $SLURM_PROCID' normal
    said 'keeping block order'
    ranks=$(sort -n <<<"$output" | paste -sd,)
    same $((${ranks##*,} - ${ranks%%,*})) 63

    plugin_settings long_pmix_map=yes
    # With the same options, the job would keep its first order.
    launch ./huge.sh "$job" ./peers fast
    said 'stencil:65536: hop-bytes'
    ranks=$(cut -d' ' -f1 <<<"$output" | sort -n | paste -sd,)
    same "$(cut -d' ' -f2- <<<"$output" | sort -u)" "65536 $ranks"
    [ $((${ranks##*,} - ${ranks%%,*})) -gt 1000 ]
}
