"""Join a PyTorch job, and have rank 0 print every rank's host.

Under torchrun the ranks are its own, and otherwise they are Slurm's tasks.
"""

import os
import socket

import torch.distributed as dist

os.environ.setdefault("RANK", os.environ["SLURM_PROCID"])
os.environ.setdefault("WORLD_SIZE", os.environ["SLURM_NTASKS"])
dist.init_process_group("gloo")
hosts = [""] * dist.get_world_size()
dist.all_gather_object(hosts, socket.gethostname())
if dist.get_rank() == 0:
    for rank, host in enumerate(hosts):
        print("step", rank, host)
dist.destroy_process_group()
