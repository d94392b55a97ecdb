#!/usr/bin/env bats
# Each way to install works away from the checkout. This builds the product six
# times, so CI leaves it to `./dev package`.
load ../cluster/helpers
load ../command/helper

SOURCE=$(cd "$BATS_TEST_DIRNAME/../.." && pwd -P)

setup_file() {
    AWAY=$(mktemp -d /var/tmp/topoaware-package.XXXXXX)
    chmod 755 "$AWAY"
    MAKEFLAGS="-s -j$(nproc)"
    export AWAY MAKEFLAGS
    make -C "$TOPOAWARE_BUILD" dist
    mv "$TOPOAWARE_BUILD"/topoaware-*.tar.gz "$AWAY"
    TARBALL=$(echo "$AWAY"/*.tar.gz)
    export TARBALL
}

teardown_file() {
    chmod -R u+w "$AWAY"
    rm -rf "$AWAY"
}

setup() {
    HERE=$AWAY/$BATS_TEST_NUMBER
    mkdir -p "$HERE/source"
    cd "$HERE/source" || return
}

unpack() {
    tar --strip-components=1 -xf "$TARBALL"
}

# install_here CONFIGURE-OPTION...: and remove the source, which it must not need.
install_here() {
    export TOPOAWARE_PREFIX=$HERE/prefix
    ./configure --quiet --prefix="$TOPOAWARE_PREFIX" "$@"
    make install
    cd "$HERE" && rm -rf source
}

# runs_main_job PREFIX [WRAPPER...]
runs_main_job() {
    local why said
    why=$(cluster check 2>&1) || skip "$why"
    said=$("${@:2}" "$CLUSTER_SCRIPT" with --nodes 2 -- "$CLUSTER_SCRIPT" run \
        timeout 120 "$SOURCE/tests/package/main-job")
    same "$said" "command: $1/bin/topoaware"$'\n'"hosts: n1 n2 n1 n2"
}

@test "the tarball holds every file of the source" {
    git -C "$SOURCE" rev-parse || skip "the source is not a git checkout"
    unpack
    same "$(git -C "$SOURCE" ls-files | grep -v '^\.gitignore$' |
        while read -r file; do [ -e "$file" ] || echo "$file"; done)" ""
}

@test "make distcheck passes" {
    unpack
    ./configure --quiet
    make distcheck
}

@test "the tarball installs and runs the main job" {
    unpack
    install_here
    runs_main_job "$HERE/prefix"
}

@test "a clone installs and runs the main job" {
    git -C "$SOURCE" rev-parse || skip "the source is not a git checkout"
    git clone --quiet "file://$SOURCE" .
    autoreconf --install
    install_here
    runs_main_job "$HERE/prefix"
}

@test "the Debian packages install and run the main job" {
    unpack
    DEB_BUILD_OPTIONS="nocheck parallel=$(nproc)" dpkg-buildpackage -b --no-sign
    rm -r "$HERE/source"
    cd "$HERE"
    runs_main_job /usr "$SOURCE/tests/package/with-debs" "$HERE"
}

# On Debian this checks the spec's steps and lists, but not its dependencies.
@test "the RPM spec builds its packages" {
    rpmbuild --nodeps --nocheck --define "_topdir $HERE" \
        -tb "$TARBALL"
    contains "$(rpm -qlp "$HERE"/RPMS/*/topoaware-[0-9]*.rpm)" \
        /topoaware/topoaware.so
}

@test "it builds without Slurm, MPI and Scotch, and maps offline" {
    unpack
    install_here --without-slurm --without-openmpi --without-mpich --without-scotch
    same "$(ldd prefix/bin/topoaware | grep -c scotch)" 0
    same "$(find prefix -name topoaware.so -o -name '*-openmpi*' \
        -o -name '*-mpich*')" ""
    same "$(field .after.internode_bytes prefix/bin/topoaware map --json --move ranks \
        --profile stencil:8,bytes=1,shuffle=1 --machine none --nodes a,b)" 4
}
