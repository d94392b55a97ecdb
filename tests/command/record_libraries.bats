#!/usr/bin/env bats
# A program sees the same MPI with the recorder as without it, and is recorded
# however that MPI is named, loaded or wrapped.
# shellcheck disable=SC2154 # use() sets launch and program

load helper
load recording

SOURCES=$BATS_TEST_DIRNAME/../recorder
RECORDER=$TOPOAWARE_PREFIX/lib/topoaware/recorder.so

setup_file() {
    cc -D_GNU_SOURCE "$SOURCES/probe.c" -ldl -o "$BATS_FILE_TMPDIR/probe"
}

setup() {
    recording_setup
    probe=$BATS_FILE_TMPDIR/probe
}

# library_of MPI: the file that has its C functions.
library_of() {
    ldd "$TOPOAWARE_BUILD/tests/recorder/traffic-$1" |
        awk '$1 ~ /^libmpi(ch)?\.so/ { print $3 }'
}

# unchanged COMMAND...: it prints the same with the recorder.
unchanged() {
    local bare
    bare=$("$@") && [ -n "$bare" ] &&
        same "$(LD_PRELOAD=$RECORDER TOPOAWARE_RECORD_FOLDER=$PWD "$@")" "$bare"
}

# twelve_bytes COMMAND...: record two ranks that do what work.c does.
twelve_bytes() {
    topoaware record -q --name it -- "${launch[@]}" -n 2 "$@" &&
        same "$(entries it)" "0 1 12" && topoaware profile remove it >/dev/null
}

# renamed MPI NAME: a copy of its library that goes by another name, and the
# program `work`, which links that.
renamed() {
    command -v patchelf >/dev/null || skip "patchelf is not installed"
    local library
    library=$(library_of "$1")
    cp "$library" "$2"
    patchelf --set-soname "$2" "$2"
    "mpicc.$1" "$SOURCES/work.c" "-Wl,-rpath,$PWD" -o work
    patchelf --replace-needed "${library##*/}" "$2" work
    contains "$(ldd work)" "$PWD/$2"
}

@test "a program without MPI sees none" {
    unchanged "$probe"
}

@test "a program sees just the C and Fortran names that its MPI has" {
    for mpi in openmpi mpich; do
        use "$mpi" f08
        cc -D_GNU_SOURCE -c "$SOURCES/probe.c"
        "mpifort.$mpi" -Wl,--no-as-needed probe.o -ldl -o linked
        contains "$(./linked)" "mpi_send_ weak=1"
        unchanged ./linked
        unchanged "$probe" "$(library_of "$mpi")" local
        unchanged "$probe" "$(library_of "$mpi")" global
        [ ! -e refusal ]
    done
}

@test "an MPI that is loaded late is recorded: local, global or a second time" {
    for mpi in openmpi mpich; do
        use "$mpi"
        "mpicc.$mpi" -shared -fPIC "$SOURCES/work.c" -o work.so
        for mode in local global again; do
            twelve_bytes "$probe" ./work.so "$mode" >/dev/null
        done
    done
}

@test "dlopen still searches its caller's RUNPATH" {
    mkdir private
    cc -shared -x c /dev/null -o private/libempty.so
    cc -D_GNU_SOURCE "$SOURCES/probe.c" -ldl -o own \
        "-Wl,--enable-new-dtags,-rpath,$PWD/private"
    unchanged ./own libempty.so local
}

@test "programs are recorded however they were linked" {
    use openmpi
    for flags in "-fno-pie -no-pie" "-fno-plt -Wl,-z,now,-z,relro" -pg; do
        # shellcheck disable=SC2086 # several flags
        mpicc.openmpi $flags "$SOURCES/work.c" -o work
        twelve_bytes ./work
    done
}

@test "MPICH's ABI is recorded under Cray's name, and under Open MPI's" {
    for name in libmpi_amd.so.12 libmpi.so.40; do
        use mpich
        renamed mpich "$name"
        twelve_bytes ./work
    done
}

@test "Open MPI is recorded when a program looks its calls up in libmpi.so" {
    use openmpi
    ln -s "$(library_of openmpi)" libmpi.so
    twelve_bytes python3 -c '
from ctypes import *
mpi = CDLL("./libmpi.so")
world = byref(c_char.in_dll(mpi, "ompi_mpi_comm_world"))
byte = byref(c_char.in_dll(mpi, "ompi_mpi_byte"))
mpi.MPI_Init(None, None)
mpi.MPI_Bcast(create_string_buffer(12), 12, byte, 0, world)
mpi.MPI_Finalize()'
}

@test "an unknown ABI runs untouched, even under MPICH's name" {
    cat >other.c <<'END'
int PMPI_Init(void) { return 0; }
int PMPI_Get_library_version(void) { return 0; }
int MPI_Send(double unusual) { return unusual; }
END
    echo 'int MPI_Send(double); int main(void) { return MPI_Send(42); }' >user.c
    for style in gnu sysv; do
        cc -shared -fPIC "-Wl,-soname,libmpi.so.12,--hash-style=$style" other.c \
            -o libmpi.so.12
        cc user.c ./libmpi.so.12 "-Wl,-rpath,$PWD" -o user
        refuses 42 "libmpi.so.12, which has the ABI of neither" \
            topoaware record --name it -- sh -c 'exec ./user'
    done
    refuses 1 "./user links an MPI with the ABI of neither" \
        topoaware record --name it -- env ./user
}

@test "another PMPI tool works before and after the recorder, and so does that" {
    for mpi in openmpi mpich; do
        use "$mpi"
        "mpicc.$mpi" "$SOURCES/work.c" -o work
        "mpicc.$mpi" -D_GNU_SOURCE -shared -fPIC "$SOURCES/tool.c" -ldl -o tool.so
        for order in "$PWD/tool.so:$RECORDER" "$RECORDER:$PWD/tool.so"; do
            run -0 --separate-stderr twelve_bytes env "LD_PRELOAD=$order" ./work
            same "$output" "1 start, 3 sends"
        done
    done
}

@test "a tool that is preloaded into the launcher too is not taken for an MPI" {
    use mpich
    mpicc.mpich "$SOURCES/work.c" -o work
    mpicc.mpich -D_GNU_SOURCE -c -fPIC "$SOURCES/tool.c"
    cc -shared -Wl,-z,lazy tool.o -ldl -o tool.so
    LD_PRELOAD=$PWD/tool.so run -0 --separate-stderr twelve_bytes ./work
    same "$output" "1 start, 3 sends"
}

@test "the wrappers load where they cannot see their MPI" {
    for wrappers in "${RECORDER%.so}"-*.so; do
        contains "$(nm -D "$wrappers")" " w PMPI_Comm_rank"
        run -1 grep -iE ' U .*mpi' <(nm -D "$wrappers")
    done
}

# with_mpi4py LIBRARY: PyPI's wheel asks by weak references what its MPI has.
with_mpi4py() {
    local python=${TOPOAWARE_BUILD%/*}/mpi4py
    if [ ! -d "$python/mpi4py" ]; then
        python3 -m pip install --quiet --only-binary :all: --target "$python" \
            'mpi4py==4.1.*' || skip "pip cannot install mpi4py's wheel"
    fi
    PYTHONPATH=$python MPI4PY_LIBMPI=$1 twelve_bytes python3 -c '
from mpi4py import MPI
world = MPI.COMM_WORLD
world.Bcast(bytearray(12))
one = bytearray([1])
MPI.COMM_SELF.Allreduce(MPI.IN_PLACE, [one, MPI.BYTE], MPI.BOR)
assert one[0] == 1'
}

@test "mpi4py's wheel is recorded under Open MPI and MPICH" {
    for mpi in openmpi mpich; do
        use "$mpi"
        # The wheel knows MPICH's ABI by a name that Debian does not give it.
        [ "$mpi" != mpich ] || ln -s "$(library_of mpich)" libmpi.so.12
        LD_LIBRARY_PATH=$PWD with_mpi4py "$(library_of "$mpi")"
    done
}

@test "mpi4py's wheel is recorded under Open MPI 5, loaded as libmpi.so" {
    local folder=${TOPOAWARE_MPIS:-}/openmpi5
    [ -e "$folder/installed" ] || skip "Open MPI 5 needs micromamba and ./dev"
    use openmpi
    launch=(timeout -k 5 120 "$folder/bin/mpiexec" --oversubscribe --bind-to none)
    unset OMPI_MCA_osc OMPI_MCA_hwloc_base_binding_policy
    OMPI_MCA_btl=self,sm LD_LIBRARY_PATH=$folder/lib with_mpi4py libmpi.so
}
