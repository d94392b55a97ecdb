#!/usr/bin/env bats
# topoaware run with no Slurm: its options, the launchers' options, and signals.
# shellcheck disable=SC2016,SC2154 # scripts that are written out; bats sets stderr

load helper

# Launchers are known by their files. These only note their arguments and fail.
setup() {
    command_setup
    mkdir openmpi hydra slurm
    printf '%s\n' '#!/bin/sh' 'printf "%s|" "$@" >>launched; echo >>launched; exit 3' >fake
    chmod +x fake
    for name in openmpi/{mpirun,ompi_info} hydra/{mpiexec,hydra_bstrap_proxy} slurm/srun; do
        cp fake "$name"
    done
    export HOME=$PWD
}

in_job() {
    SLURM_JOB_ID=1 SLURM_JOB_NODELIST=${NODES:-n[1-4]} "$@"
}

# left_alone WHY LAUNCHER ARG...: it ran once, as it was given, after one line.
left_alone() {
    rm -f launched
    run -3 --separate-stderr in_job topoaware run -- "${@:2}"
    same "${#stderr_lines[@]}" 1
    contains "$stderr" "topoaware: keeping ${2##*/}'s order: "
    contains "$stderr" "$1"
    same "$(<launched)" "$(printf '%s|' "${@:3}")"
}

# rehearsed WORDS LAUNCHER ARG...: the rehearsal had these words, with SLOT for
# its program. It failed, and the command then ran as it was given.
rehearsed() {
    rm -f launched
    run -3 --separate-stderr in_job topoaware run -- "${@:2}"
    contains "$stderr" 'in a rehearsal: the launcher failed'
    same "$(sed -E 's/[^|]*topoaware-slot(\|[^|]*){4}/SLOT/g' launched)" \
        "$1"$'\n'"$(printf '%s|' "${@:3}")"
}

@test "wrong options are bad usage, and start nothing" {
    refuses 2 "--pin takes first or none, not 'last'" topoaware run --pin last -- ./fake
    refuses 2 '--move takes ranks or nodes' topoaware run --move all -- ./fake
    refuses 2 '--learn takes on or off' topoaware run --learn yes -- ./fake
    refuses 2 'the time limit must be' topoaware run --time-limit 0 -- ./fake
    refuses 2 LAUNCHER topoaware run --
    [ ! -e launched ]
}

@test "a wrong variable costs only the order" {
    TOPOAWARE_MOVE=all left_alone '--move takes ranks or nodes' openmpi/mpirun app
}

@test "outside a job the command runs as it is, and a trial does not start" {
    refuses 1 'one allocation' topoaware trial -- openmpi/mpirun app
    run -3 topoaware run -- openmpi/mpirun -n 2 'two words' ''
    same "$output" "topoaware: keeping mpirun's order: this is not inside a Slurm job"
    same "$(<launched)" '-n|2|two words||'
    run -3 topoaware run --quiet openmpi/mpirun --help
    same "$output" ''
    refuses 127 'cannot run ./absent' topoaware run -- ./absent
}

@test "ranks that the user has placed are left alone" {
    left_alone '--rankfile places' openmpi/mpirun -n 4 --rankfile ranks app
    left_alone '--hostfile places' openmpi/mpirun -n 1 a : --hostfile=hosts b
    left_alone 'map-by seq places' openmpi/mpirun --map-by seq app
    left_alone 'rank-by node places' openmpi/mpirun --rank-by node app
    left_alone 'policy node places' openmpi/mpirun --mca rmaps_base_mapping_policy node app
    left_alone 'a host for each program' openmpi/mpirun -H n1 a : -H n2 b
    left_alone '-machinefile places' hydra/mpiexec -machinefile hosts app
    left_alone '-rr places' hydra/mpiexec -rr app
    I_MPI_HYDRA_HOST_FILE=hosts left_alone 'host file' hydra/mpiexec app
    left_alone '-mcyclic places' slurm/srun -mcyclic app
    SLURM_HOSTFILE=hosts left_alone 'SLURM_HOSTFILE places' slurm/srun app
    mkdir .openmpi
    printf '# mine\r\nrmaps_base_mapping_policy = node\r\n' >.openmpi/mca-params.conf
    left_alone 'policy node places' openmpi/mpirun app
}

@test "so is what cannot be understood, or cannot gain" {
    left_alone 'no launcher that topoaware knows' ./fake app
    left_alone 'does not know its option --new' openmpi/mpirun --new 1 app
    left_alone 'does not know its option -novm' openmpi/mpirun -novm app
    left_alone '-n lacks a value' hydra/mpiexec -n
    left_alone 'names no program' openmpi/mpirun -n 1 a :
    left_alone 'heterogeneous step' slurm/srun -n1 a : -n1 b
    NODES=n1 left_alone 'the job has one node' openmpi/mpirun app
}

@test "a rehearsal runs none of the user's programs, and writes none of their files" {
    local marked='-x|TOPOAWARE_REHEARSAL'
    rehearsed "$marked"'|-np|4|-x|A=b c|SLOT|' openmpi/mpirun -np 4 --output-filename out \
        -x 'A=b c' app --rankfile ranks -n 9
    rehearsed "$marked|-n|1|SLOT|:|$marked|--mca|btl|tcp|-n|3|SLOT|" \
        openmpi/mpirun -n 1 a -x : --mca btl tcp -n 3 b
    rehearsed '-genv|A|-f|-env|B=c|-ppn|2|SLOT|' \
        hydra/mpiexec -genv A -f -env B=c -outfile-pattern out.%r -ppn 2 app -rr
}

@test "a launcher that hangs after a rehearsal's tasks does not use up the time" {
    cat >openmpi/mpirun <<'END'
#!/bin/sh
case $* in *topoaware-slot*) ;; *) exit 3 ;; esac
printf 'topoaware-slot: %s 3 0 %s - 0 0 0\n' 0 n1 1 n2 2 n1
exec sleep 200
END
    run -3 in_job timeout 90 topoaware run --time-limit 100 -- openmpi/mpirun app
    contains "$output" 'another order than block'
}

# listen COMMAND...: start a launcher under it that notes each SIGUSR1, and ends
# with status 9 at SIGTERM. $! is then of topoaware.
listen() {
    cat >listener <<'END'
#!/usr/bin/perl
sub note { open my $file, '>>', 'heard'; print $file "@_\n"; close $file }
$SIG{USR1} = sub { note 'USR1' };
$SIG{TERM} = sub { note 'TERM'; exit 9 };
note 'ready';
select undef, undef, undef, 0.05 for 1 .. 2400;
END
    chmod +x listener
    "$@" topoaware run --quiet -- ./listener 3>&- &
    eventually grep -q ready heard
}

has_witness() {
    [ "$(wc -w <"/proc/$1/task/$1/children")" = 2 ]
}

@test "a signal reaches the launcher once, be it sent to topoaware or to the group" {
    local status=0
    listen setsid
    eventually has_witness $!
    kill -USR1 $!
    eventually grep -q USR1 heard
    : >heard
    kill -STOP $!
    kill -USR1 -- -$!
    eventually grep -q USR1 heard
    kill -CONT $!
    kill -TERM $!
    wait $! || status=$?
    same "$status $(xargs <heard)" '9 USR1 TERM'
}

@test "the launcher does not outlive a topoaware that is killed" {
    listen
    eventually has_witness $!
    kill -KILL $!
    eventually grep -q TERM heard
}

@test "a launcher's end by a signal is told as a shell tells it" {
    run -143 topoaware run -q -- sh -c 'kill -TERM $$'
}
