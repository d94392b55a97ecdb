# A hook for `cluster --hook`: a second network, with real bottlenecks.
#
# Each leaf switch is a bridge, joined to a top bridge by a slow uplink. A
# node reaches it through its interface "data", which MPI must be told to use:
#   OMPI_MCA_btl_tcp_if_include=data
# Slurm keeps its own, unshaped network. On the head node, `tc -s qdisc show
# dev upN` counts what leaves switch N.
# shellcheck shell=bash disable=SC2154 # options.sh describes the settings

NODE_RATE=80mbit
UPLINK_RATE=20mbit

# shape RATE DEVICE: limit what the device sends. The queue is long, so that
# packets wait instead of being lost.
shape() {
    echo "qdisc add dev $2 root tbf rate $1 burst 16k limit 4m"
}

hook_head() {
    local i
    ip link add top up type bridge
    for ((i = 0; i < switches; i++)); do
        ip -batch - <<END
link add leaf$i up type bridge
link add up$i type veth peer name down$i
link set up$i master leaf$i up
link set down$i master top up
END
        { shape $UPLINK_RATE up$i && shape $UPLINK_RATE down$i; } | tc -batch -
    done
}

hook_node() {
    # Congestion control is set so that results do not follow the host's.
    ip -batch - <<END
link add data type veth peer name port$1 netns 1
address add 10.78.$(($1 / 250)).$(($1 % 250 + 1))/16 dev data noprefixroute
link set data up
END
    nsenter --target 1 --net ip link set "port$1" master "leaf$(switch_of "$1")" up
    ip route add 10.78.0.0/16 dev data congctl cubic
    shape $NODE_RATE data | tc -batch -
    shape $NODE_RATE "port$1" | nsenter --target 1 --net tc -batch -
}
