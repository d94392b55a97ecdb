#!/usr/bin/env bats
# Recording and reordering under real Apptainer, and what other runtimes get.
# shellcheck disable=SC2030,SC2031,SC2154 # bats sets output and stderr
# shellcheck disable=SC2016 # scripts for the cluster

load plugin/helpers

MPI_SRUN=$BATS_TEST_DIRNAME/../cluster/mpi-srun
APPTAINER=${TOPOAWARE_MPIS:-}/apptainer/bin/apptainer
# The image borrows the host's system, and sees nothing of the installation.
EXEC=("$APPTAINER" exec --no-mount tmp -B '/usr,/etc,/run,/tmp')

# build_image NAME FOLDER
build_image() {
    alice sh -c 'cd "$1" && mkdir etc && touch etc/passwd etc/group etc/localtime' - "$2"
    alice "$APPTAINER" build --sandbox "$@"
}

setup_file() {
    [ -x "$APPTAINER" ] || skip "./dev installs Apptainer where it finds micromamba"
    plugin_cluster_up
    alice sh -c 'mkdir -p files/opt/bin && cd files &&
        for d in bin lib lib64 sbin; do ln -s usr/$d $d; done'
    put alice files/opt/bin/solver <"$TOPOAWARE_BUILD/tests/recorder/traffic-openmpi"
    build_image image files
    # Ranks in separate containers may not share memory.
    put alice image/.singularity.d/env/90-environment.sh <<<'export PATH=/opt/bin:/usr/bin
export I_MPI_ADJUST_ALLGATHER=5 OMPI_MCA_btl=self,tcp'
    alice cp -a image other
    # Alpine's kind, with nothing of the host's.
    alice sh -c 'mkdir -p small/lib small/bin && cp -L /lib/ld-musl-* small/lib &&
        echo "int main(void) { return 7; }" | musl-gcc -xc -o small/bin/seven -'
    build_image musl small
}

teardown() { plugin_settings; }
teardown_file() { cluster_down; }

# Nothing but topoaware wrote to standard error.
only_our_lines() {
    same "$(grep -v '^topoaware: \|^srun: error: n.*Exited with exit code' <<<"$stderr")" ''
}

@test "a program in an image is recorded, and found by its image and arguments" {
    launch "$MPI_SRUN" "${STEP[@]}" --topoaware-record=ring "${EXEC[@]}" image solver ring
    said 'recorded ring for solver: 4 ranks, 10 kB'
    only_our_lines
    put alice job <<<"#!/bin/sh
cd /tmp
${EXEC[*]} --env A=b \$HOME/image env /opt/bin/solver ring"
    launch "$MPI_SRUN" "${STEP[@]}" -m topoaware ./job
    said 'ring: communication time -'
    only_our_lines
    launch srun "${STEP[@]}" -m topoaware "${EXEC[@]}" other sh -c \
        'test -n "$HOME" || solver ring'
    said 'no profile for solver'
}

@test "with only the flag, it is learnt and then checked" {
    local learn=(env TOPOAWARE_HOME=/home/alice/learning "$MPI_SRUN" "${STEP[@]}" -m topoaware)
    launch "${learn[@]}" "${EXEC[@]}" image solver ring
    said 'recording this run'
    eventually alice sh -c 'ls learning/learnt/*/journal'
    launch "${learn[@]}" "${EXEC[@]}" image solver ring
    said 'solver: communication time -'
    only_our_lines
    eventually alice sh -c 'TOPOAWARE_HOME=learning topoaware history solver | grep -w fitted'
}

@test "under --cleanenv and --contain too, behind a script that cannot be followed" {
    put alice hidden <<<"#!/bin/sh
export OMPI_MCA_btl=self,tcp
env | grep '^PMI\|^SLURM\|^OMPI' | sed \"s/=\(.*\)/='\1'/\" >/tmp/env.\$\$
eval ${EXEC[*]} -ec --env-file /tmp/env.\$\$ image solver ring"
    launch "$MPI_SRUN" "${STEP[@]}" --topoaware-record=clean ./hidden
    said 'recorded clean for solver: 4 ranks, 10 kB'
    only_our_lines
}

@test "ranks move, and the settings that protect MPI outrank the image's" {
    launch srun "${STEP[@]}" -m topoaware --topoaware-profile=pairs "${EXEC[@]}" ./image ./where
    ran_on "$PAIRED"
    launch srun "${STEP[@]}" -m topoaware --topoaware-profile=pairs "${EXEC[@]}" --cleanenv \
        image printenv I_MPI_ADJUST_ALLGATHER OMPI_MCA_coll_han_bcast_segsize
    same "$(sort <<<"$output" | xargs)" '0 0 0 0 4 4 4 4'
    only_our_lines
}

@test "the image's and the user's own preloading stay" {
    local show=(srun -n1 --topoaware-record=none "${EXEC[@]}")
    local ours=/.topoaware-lib/preload.so
    launch env LD_PRELOAD=libm.so.6 "${show[@]}" image printenv LD_PRELOAD
    same "$output" "$ours:libm.so.6"
    launch env LD_PRELOAD=libm.so.6 "${show[@]}" -e image printenv LD_PRELOAD
    same "$output" "$ours:"
    put alice other/.singularity.d/env/91-environment.sh <<<'export LD_PRELOAD=libz.so.1'
    launch env LD_PRELOAD=libm.so.6 "${show[@]}" other printenv LD_PRELOAD
    same "$output" "$ours:libz.so.1"
}

@test "an image with musl runs as it would have" {
    run -7 --separate-stderr alice srun "${STEP[@]}" -m topoaware \
        "$APPTAINER" exec musl /bin/seven
    only_our_lines
    said topoaware
}

@test "where nothing may be mounted, the step runs and one line says why" {
    alice sh -c 'sed "s/^user bind control.*/user bind control = no/" "$1" >strict.conf' \
        - "${APPTAINER%/bin/*}/etc/apptainer/apptainer.conf"
    run -7 --separate-stderr alice env APPTAINER_CONFIG_FILE=strict.conf \
        srun "${STEP[@]}" --topoaware-record=none "$APPTAINER" exec musl /bin/seven
    said 'apptainer may not add mounts here'
    same "$(grep -c 'Ignoring .* bind mount' <<<"$stderr")" 0
    launch srun "${STEP[@]}" --topoaware-record=none "${EXEC[@]}" --no-eval image \
        sh -c 'echo "${LD_PRELOAD:-none}"'
    same "$(xargs <<<"$output")" 'none none none none'
    said 'does not take the recorder under'
    only_our_lines
}

@test "pyxis and --container get no recorder that they cannot see" {
    local show=(sh -c 'echo "${LD_PRELOAD:-none}"') libraries=$TOPOAWARE_PREFIX/lib/topoaware
    alice gcc -shared -fPIC -o pyxis.so "$BATS_TEST_DIRNAME/container/pyxis.c"
    echo "required $(alice pwd)/pyxis.so" >>"$CLUSTER/etc/plugstack.conf"
    launch srun "${STEP[@]}" -m topoaware --container-image=a "${show[@]}"
    same "$(xargs <<<"$output")" 'none none none none'
    said 'not recorded: the container needs --container-mounts'
    launch srun -n1 --topoaware-record=none --container-image=a "${show[@]}"
    same "$output" none
    said "needs --container-mounts=$libraries:$libraries"
    launch srun -n1 --topoaware-record=none --container=/tmp "${show[@]}"
    same "$output" none
    said 'the bundle of --container'
    launch "$MPI_SRUN" "${STEP[@]}" --topoaware-record=mounted --container-image=a \
        --container-mounts="/x:/y,$libraries:$libraries:ro" ./image/opt/bin/solver ring
    said 'recorded mounted for solver'
}

@test "a container that may not get the settings moves as whole nodes" {
    put alice podman-hpc <<<'#!/bin/sh
exec ./where'
    launch srun "${STEP[@]}" -m topoaware --topoaware-profile=pairs ./podman-hpc run image
    ran_on "$BLOCK"
    said 'may not reach this container'
}
