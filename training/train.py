"""Trains the reader on lessons from standard input, and writes it as ONNX. See `training/run`."""

import argparse
import sys
import time
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor
from torch.nn import functional as F

from model import Reader

SIDE, BATCH = 160, 8
FINE_BYTES, COARSE_BYTES = SIDE * SIDE * 4, (SIDE // 4) ** 2 * 6
LESSON_BYTES = 2 * FINE_BYTES + COARSE_BYTES
POOL, FRESH = 16_000, 3
"""A batch is drawn from the latest POOL lessons, and each step adds FRESH new ones."""


def unpack(lessons: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The picture and its fine and coarse truth, from the layout in `src/lesson.rs`."""
    parts = lessons.split([FINE_BYTES, FINE_BYTES, COARSE_BYTES], 1)
    picture, fine, coarse = (
        part.reshape(len(lessons), side, side, -1).permute(0, 3, 1, 2) / 255
        for part, side in zip(parts, (SIDE, SIDE, SIDE // 4), strict=True)
    )
    return picture, fine, coarse


def losses(fine: Tensor, coarse: Tensor, true_fine: Tensor, true_coarse: Tensor) -> Tensor:
    """For the fine maps, the spots, the role of an end and the width."""
    bce = F.binary_cross_entropy_with_logits
    spots, start, finish, width = true_coarse.split([3, 1, 1, 1], 1)
    core, wall, floor, _ = true_fine.split(1, 1)
    # One gap in a wall, or one break in a corridor, spoils a whole route.
    fatal = wall * F.softplus(fine[:, :1]) + core * F.softplus(fine[:, 1:2])
    each = bce(fine, true_fine, reduction="none").mean((0, 2, 3))
    ends = start + finish
    role = bce(coarse[:, 3:4], start / (ends + 1e-6), weight=ends)
    in_maze = F.avg_pool2d(floor + wall, 4)
    log_width = (width * 255 / 32 - 3) * np.log(2)
    off = F.smooth_l1_loss(coarse[:, 4:], log_width, reduction="none", beta=0.1)
    return torch.stack(
        [
            each @ torch.tensor([1.0, 0.5, 0.4, 3.0]) + fatal.mean(),
            30 * bce(coarse[:, :3], spots, weight=1 + 2 * spots),
            20 * role,
            0.3 * (off * in_maze).mean(),
        ]
    )


class Muon(torch.optim.Optimizer):
    """Momentum made orthogonal (Jordan et al., 2024). PyTorch's own takes no convolutions."""

    def __init__(self, weights: list[Tensor], lr: float, decay: float) -> None:
        super().__init__(weights, {"lr": lr, "decay": decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            momentum.lerp_(weight.grad, 0.07)
            x = weight.grad.lerp(momentum, 0.93).permute(0, 2, 3, 1).flatten(1)
            x = (x / (x.norm() + 1e-7)).bfloat16()
            for _ in range(5):
                square = x @ x.T
                x = torch.addmm(
                    x,
                    torch.addmm(square, square, square, beta=-4.775, alpha=2.0315),
                    x,
                    beta=3.4445,
                )
            update = x.view(weight.permute(0, 2, 3, 1).shape).permute(0, 3, 1, 2)
            weight.mul_(1 - group["lr"] * group["decay"]).sub_(update, alpha=group["lr"])


def export(model: Reader, file: Path) -> None:
    """Writes the model with its weights as 16-bit floats, which halves the file."""
    sides = {
        name: {2: f"{name}_rows", 3: f"{name}_columns"} for name in ("picture", "fine", "coarse")
    }
    torch.onnx.export(
        model.eval(),
        (torch.zeros(1, 4, 64, 64),),
        file,
        input_names=["picture"],
        output_names=["fine", "coarse"],
        dynamic_axes=sides,
        dynamo=False,
    )
    exported = onnx.load(file)
    for weights in exported.graph.initializer:
        name, values = weights.name, onnx.numpy_helper.to_array(weights)
        if values.ndim == 4:
            weights.CopyFrom(
                onnx.numpy_helper.from_array(values.astype(np.float16), f"{name}.half")
            )
            widen = onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
            exported.graph.node.insert(0, widen)
    onnx.save(exported, file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="the ONNX file to write")
    parser.add_argument("checkpoint", type=Path, help="carried on from if it exists")
    parser.add_argument("--steps", type=int, required=True)
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)

    model = Reader().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    # A running mean of the weights reads better than the latest ones do.
    mean = torch.optim.swa_utils.AveragedModel(
        model, multi_avg_fn=torch.optim.swa_utils.get_ema_multi_avg_fn(0.985), use_buffers=True
    )
    kernels = [p for p in model.parameters() if p.ndim == 4 and len(p) >= 32]
    others = [p for p in model.parameters() if p.ndim < 4 or len(p) < 32]
    optimisers = Muon(kernels, 0.008, 0.008), torch.optim.AdamW(others, 0.002, weight_decay=0)
    rates = [optimiser.param_groups[0]["lr"] for optimiser in optimisers]
    first = 0
    if args.checkpoint.exists():
        first, weights = torch.load(args.checkpoint)
        model.load_state_dict(weights)

    pool, count = torch.empty(POOL, LESSON_BYTES, dtype=torch.uint8), 0
    total, began = torch.zeros(4), time.time()
    for step in range(first + 1, args.steps + 1):
        for _ in range(FRESH if count > POOL // 8 else BATCH):
            lesson = bytearray(sys.stdin.buffer.read(LESSON_BYTES))
            pool[count % POOL] = torch.frombuffer(lesson, dtype=torch.uint8)
            count += 1
        picture, *truth = unpack(pool[torch.randint(min(count, POOL), (BATCH,))])
        with torch.autocast("cpu", torch.bfloat16):
            fine, coarse = model(picture)
        loss = losses(fine.float(), coarse.float(), *truth)
        model.zero_grad()
        loss.sum().backward()  # type: ignore[no-untyped-call]
        share = min((step - first) / 200, 1, 1.25 * (1 - step / args.steps) + 0.01)
        for optimiser, rate in zip(optimisers, rates, strict=True):
            optimiser.param_groups[0]["lr"] = rate * share
            optimiser.step()
        total += loss.detach()
        if step % 10 == 0:
            mean.update_parameters(model)
        if step % 500 == 0 or step == args.steps:
            print(step, (total / 500).numpy().round(4), f"{time.time() - began:.0f} s", flush=True)
            total.zero_()
            torch.save((step, model.state_dict()), args.checkpoint)
            export(mean.module, args.model)  # type: ignore[arg-type]


if __name__ == "__main__":
    main()
