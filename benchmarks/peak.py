"""The pixelizer's rate of multiply-adds, as a share of the most that this CPU's convolutions do."""

import math
import os
from functools import partial

import numpy as np
from onnx import helper, numpy_helper

import spritewright
from benchmarks.bench import Bench, Unavailable, row, table, warm
from benchmarks.frame import SIZE
from benchmarks.pictures import CELL, scene
from spritewright.grid.axes import Axis, Grid
from spritewright.grid.cores import in_threads
from spritewright.grid.network import run_on_grid
from spritewright.models.devices import open_on_cpu
from spritewright.models.runtime import load_model
from spritewright_train.networks.compact_i2p import CompactI2PNet

_LAYERS, _WIDTH, _SIDE = 32, 64, 96


def peak(bench: Bench) -> None:
    if bench.device != "cpu":
        raise Unavailable("the peak rate is measured on the CPU only")
    image, model = scene(bench, SIZE), load_model("pixelize", None, "cpu")
    grid = Grid(*(Axis(side // CELL, CELL) for side in SIZE))
    network = CompactI2PNet(model.manifest.recipe["width"], model.manifest.recipe["blocks"])
    # Only the 3x3 convolutions run for every cell.
    weights = (each for name, each in network.named_parameters() if name.endswith("filters"))
    work = grid.x.cells * grid.y.cells * sum(each.numel() for each in weights)
    drawing = partial(run_on_grid, np.array(image.convert("RGBA")), grid, model)
    whole = partial(spritewright.pixelize, image, colors=16, device="cpu")
    peaks = _best_rate(np.float32), _best_rate(np.uint8)
    rates = {
        "Convolutions alone, in floating point": peaks[0],
        "Convolutions alone, in 8 bits": peaks[1],
        "The network, with its sampling": work / warm(drawing).seconds,
        "The whole frame": work / warm(whole).seconds,
    }
    shares = "Of the peak in floating point", "Of the peak in 8 bits"
    table("How much of the CPU's arithmetic is used", "Work", "G multiply-adds a second", *shares)
    for name, rate in rates.items():
        row(name, f"{rate / 1e9:,.0f}", *(f"{rate / most:.0%}" for most in peaks))


def _best_rate(kind: type[np.generic]) -> float:
    """Of a row of 3x3 convolutions that stay in cache, one row on each core."""
    planes = np.ones((1, _WIDTH, _SIDE, _SIDE), kind)
    filters = np.zeros((_WIDTH, _WIDTH, 3, 3), np.int8 if kind is np.uint8 else kind)
    constants = {"w": filters, "step": np.float32(1), "u0": np.uint8(0), "s0": np.int8(0)}
    operator, *others = (
        ("QLinearConv", "step", "u0", "w", "step", "s0", "step", "u0")
        if kind is np.uint8
        else ("Conv", "w")
    )
    nodes = [
        helper.make_node(operator, [str(n), *others], [str(n + 1)], pads=[1] * 4)
        for n in range(_LAYERS)
    ]
    element = helper.np_dtype_to_tensor_dtype(planes.dtype)
    first, last = (
        helper.make_tensor_value_info(str(n), element, planes.shape) for n in (0, _LAYERS)
    )
    fixed = [numpy_helper.from_array(np.asarray(value), name) for name, value in constants.items()]
    graph = helper.make_graph(nodes, "peak", [first], [last], fixed)
    model = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", 18)])
    run = partial(open_on_cpu(model.SerializeToString(), None, threads=1).run, None)
    rows = [{"0": planes}] * 4 * (os.cpu_count() or 1)
    work = len(rows) * _LAYERS * _SIDE**2 * math.prod(filters.shape)
    return work / warm(partial(in_threads, run, rows)).seconds
