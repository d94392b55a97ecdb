# Settings for mapd. It needs none: each line below shows the default, or an
# example where there is none. Remove the # from a line and from the headings
# above it, then run `systemctl reload mapd`. See mapd.yaml(5).

# These two change only at a restart.
#socket: /run/topoaware/mapd.sock
#cache: /var/cache/topoaware

# With no machine file, mapd asks Slurm, and again after refresh_s.
#machine: /etc/topoaware/machine.yaml
#scontrol: scontrol
#refresh_s: 300

# Examples: how a dragonfly routes, bandwidths that the machine does not state
# (GB/s), and each partition's topology in a file that has several.
#routing: adaptive
#assume: node_bandwidth=25
#partitions:
#  gpu: fabric2

# Report what each step would gain, and keep block order.
#advisory: false

# For steps that do not choose.
#defaults:
#  algorithm: auto
#  objective: balanced
#  effort: normal

#limits:
#  ranks: 4194304
#  time_s: 60
#  background_s: 300
#  idle_s: 5

#quotas:
#  connections: {total: 4096, per_user: 1024}
#  queue: {total: 512, per_user: 128}
#  workers: {total: 4, per_user: 2}
#  buffers_mb: {total: 4096, per_user: 1280}
#  cache_mb: {total: 2048, per_user: 512}

# Mapping takes at most quotas.workers.total times this many threads.
# cpus is an example: by default, workers may use all of mapd's.
#worker:
#  threads: 2
#  nice: 10
#  cpus: 0-3
#  memory_mb: 4096
#  sandbox: true
