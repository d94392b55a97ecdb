# What the nodes see of the file system.
# shellcheck shell=bash disable=SC2154 # options.sh describes the settings

bind_folder() {
    mkdir -p "$2"
    mount --rbind "$1" "$2"
}

mount_empty() {
    mkdir -p "$1"
    mount -t tmpfs -o "mode=$2" tmpfs "$1"
}

# Gather under a new /run all that the cluster needs from the host. $1 is the
# folder of these scripts.
stage_host_folders() {
    local i
    if [ -n "$root" ]; then
        mount --rbind "$root" "$root"
        mount -t proc proc "$root/proc"
        bind_folder /dev "$root/dev"
        bind_folder /sys "$root/sys"
        touch "$root/etc/hosts"
    fi
    mount_empty "$root/run" 755
    bind_folder "$CLUSTER" "$root$STATE"
    bind_folder "$1" "$root$SCRIPTS"
    for i in "${!shares[@]}"; do
        bind_folder "${shares[i]}" "$root$STAGE/$i"
    done
}

# Put an empty folder over the first ancestor of $1 that would stop an ordinary
# user, as /root does.
open_way_to() {
    local part path=''
    local -a parts
    IFS=/ read -ra parts <<<"$(dirname "${1#/}")"
    for part in "${parts[@]}"; do
        path=$path/$part
        if [ -d "$path" ] && [[ $(stat -Lc %A "$path") != *[xt] ]]; then
            mount_empty "$path" 755
        fi
    done
}

# Give this node its own scratch folders, and put the shared ones back.
mount_node_folders() {
    local i
    mount_empty /tmp 1777
    mount_empty /dev/shm 1777
    mount_empty /run/node 755
    mount_empty "${MAPD_SOCKET%/*}" 755
    chown topoaware: "${MAPD_SOCKET%/*}"
    for i in "${!shares[@]}"; do
        open_way_to "${shares[i]}"
        bind_folder "$STAGE/$i" "${shares[i]}"
    done
}

# Show standard input in place of /etc/$1.
replace_etc_file() {
    cat >"$STATE/etc/$1"
    [ ! -e "/etc/$1" ] || mount --bind "$STATE/etc/$1" "/etc/$1"
}
