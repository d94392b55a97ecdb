"""train.py HIDDEN TOKENS STEPS: two pipeline stages, replicated over the tasks.

Ranks run through the replicas first, as Megatron's do. A stage has a
transformer layer's 12 HIDDEN^2 parameters, and a replica takes TOKENS a step.
Rank 0 prints each step's seconds, after one step to warm up.
"""

import os
import sys
import time

import torch
import torch.distributed as dist
from torch import nn

MICROBATCHES = 4

hidden, tokens, steps = map(int, sys.argv[1:])
rank = int(os.environ["SLURM_PROCID"])
size = int(os.environ["SLURM_NTASKS"])
dist.init_process_group("gloo", rank=rank, world_size=size)
replicas = size // 2
stage = rank // replicas
partner = (rank + replicas) % size
groups = [dist.new_group(range(s * replicas, (s + 1) * replicas)) for s in (0, 1)]

torch.manual_seed(stage)
model = nn.Sequential(
    nn.Linear(hidden, 6 * hidden, bias=False),
    nn.ReLU(),
    nn.Linear(6 * hidden, hidden, bias=False),
)
torch.manual_seed(rank)
shape = (tokens // MICROBATCHES, hidden)


def receive() -> torch.Tensor:
    tensor = torch.empty(shape)
    dist.recv(tensor, partner)
    return tensor


def run_pipeline() -> None:
    """All microbatches forward, and then all backward, as in GPipe."""
    if stage == 0:
        outputs = [model(torch.randn(shape)) for _ in range(MICROBATCHES)]
        for output in outputs:
            dist.send(output.detach(), partner)
        for output in outputs:
            output.backward(receive())
    else:
        for given in [receive().requires_grad_() for _ in range(MICROBATCHES)]:
            model(given).square().mean().backward()
            assert given.grad is not None
            dist.send(given.grad, partner)


def update() -> None:
    for weights in model.parameters():
        assert weights.grad is not None
        dist.all_reduce(weights.grad, group=groups[stage])
        weights.data -= 0.01 / replicas * weights.grad
    model.zero_grad()


for step in range(steps + 1):
    start = time.monotonic()
    run_pipeline()
    update()
    dist.barrier()
    if step and rank == 0:
        print(time.monotonic() - start)
dist.destroy_process_group()
