# The options of a new cluster. save_options hands them to the scripts inside.
# shellcheck shell=bash disable=SC2034

nodes=8 cores=4 switches=2 wiring=contiguous topology=tree ghosts=0
binding=none plugin=yes plugin_args='' mapd=yes hook='' owner=''
root=${CLUSTER_ROOT:-}
prefix=${TOPOAWARE_PREFIX:-} mpis=${TOPOAWARE_MPIS:-}
conf_lines=() shares=() operands=()

describe_options() {
    cat <<'END'
Options:
  --nodes N           compute nodes (8)
  --cores N           pretended cores on each (4)
  --switches N        leaf switches or blocks (2)
  --interleaved       deal the nodes out to the switches in turn
  --topology T        tree (default), block (Slurm 23.11 or later), none,
                      or the path of a topology.conf that describes a tree
  --ghosts N          add x1 to xN, with 64 cores and no slurmd, and a
                      partition "ghosts" that also holds the real nodes;
                      needs python3
  --affinity          bind tasks with task/affinity, to this machine's cores
  --conf LINE         add a line to slurm.conf
  --plugin-args TEXT  add to the plugin's line in plugstack.conf
  --no-plugin         leave the plugin out
  --no-mapd           start no mapd
  --share DIR         show a host folder to all nodes and users, at its own
                      path; the source tree and the prefix always are
  --hook FILE         a shell file that defines hook_head, run before any node
                      starts, and hook_node NUMBER, run before its slurmd
  --root DIR          take Slurm and all else from this root file system
                      ($CLUSTER_ROOT)
  --owner PID         remove the cluster when this process ends
END
}

parse_options() {
    while [ $# -gt 0 ]; do
        case $1 in
        --interleaved) wiring=interleaved ;;
        --affinity) binding=affinity ;;
        --no-plugin) plugin=no ;;
        --no-mapd) mapd=no ;;
        --)
            operands=("${@:2}")
            break
            ;;
        *)
            set_option "$1" "${2?$1 needs a value}"
            shift
            ;;
        esac
        shift
    done
    shares+=("$(realpath "${here:?}/../..")")
    [ ! -d "$mpis" ] || shares+=("$mpis")
    # Sharing the host's /usr would hide a package that the root has installed.
    if [ -n "$prefix" ] && ! [[ $root && -e $root$prefix/bin/topoaware ]]; then
        shares+=("$prefix")
    fi
}

set_option() {
    case $1 in
    --nodes | --cores | --switches | --ghosts | --owner)
        [[ $2 =~ ^[0-9]+$ ]] || die "$1 needs a number, not '$2'"
        printf -v "${1#--}" %s "$2"
        ;;
    --topology) topology=$2 ;;
    --conf) conf_lines+=("$2") ;;
    --plugin-args) plugin_args=$2 ;;
    --share) shares+=("$(realpath -e "$2")") ;;
    --hook) hook=$(<"$2") ;;
    --root) root=$(realpath -e "$2") ;;
    *) die "unknown option $1" ;;
    esac
}

save_options() {
    local topology_text=''
    case $topology in
    tree | block | none) ;;
    *) topology_text=$(<"$topology") topology=given ;;
    esac
    declare -p nodes cores switches wiring topology topology_text ghosts \
        binding plugin plugin_args mapd hook owner root prefix mpis conf_lines \
        shares
}
