"""Writes a trained network as a model folder that the core can run."""

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import onnx
import torch

from spritewright.errors import SpritewrightError
from spritewright.formats.atomic import write_atomically
from spritewright.models.devices import CODE
from spritewright.models.manifest import INT8_NETWORK, MANIFEST, NETWORK
from spritewright_train.lessons.lesson import Lesson, Product
from spritewright_train.padding import with_padding
from spritewright_train.quantise import quantise
from spritewright_train.quantise_chooser import quantise_chooser
from spritewright_train.tracing import trace


def export(lesson: Lesson[Any], folder: Path, task: str | None = None) -> None:
    """Export `lesson`'s network for `task`, or its first."""
    products = lesson.eval().products()
    if not products or (task and task not in products):
        has = ", ".join(products) or "nothing"
        raise SpritewrightError(f"this run has no model for {task or 'users'}; it exports {has}")
    product = products[task or next(iter(products))]
    codes = {k: [round(x, 6) for x in code] for k, code in product.manifest.codes.items()}
    networks = {NETWORK: _to_onnx(product)}
    if product.manifest.input == "samples":
        networks[INT8_NETWORK] = quantise(networks[NETWORK], codes.values())
        networks[NETWORK] = with_padding(networks[NETWORK])
    elif product.manifest.input == "crowd":
        networks[INT8_NETWORK] = quantise_chooser(networks[NETWORK])
    folder.mkdir(parents=True, exist_ok=True)
    digests = {}
    for name, network in networks.items():
        write_atomically(folder / name, content := network.SerializeToString())
        digests[name] = hashlib.sha256(content).hexdigest()
    manifest = replace(
        product.manifest,
        codes=codes,
        sha256=digests[NETWORK],
        int8_sha256=digests.get(INT8_NETWORK),
        recipe=lesson.settings.recipe(),
    )
    write_atomically(folder / MANIFEST, manifest.to_json().encode())


def _to_onnx(product: Product) -> onnx.ModelProto:
    first = next(iter(product.manifest.codes.values()), None)
    codes = {} if first is None else {CODE: torch.tensor(first)}
    examples = product.example if isinstance(product.example, dict) else {"input": product.example}
    axes = product.free_axes
    free = [axes if isinstance(axes, tuple) else axes[name] for name in examples]
    model = trace(product.network, examples | codes, free + [()] * len(codes))
    if codes:
        _leave_code_to_the_loader(model.graph, len(codes[CODE]))
    return model


def _leave_code_to_the_loader(graph: onnx.GraphProto, size: int) -> None:
    """Turn the code from an input into a constant that the core supplies when it loads."""
    del graph.input[1]
    code = graph.initializer.add(name=CODE, data_type=onnx.TensorProto.FLOAT, dims=[size])
    code.data_location = onnx.TensorProto.EXTERNAL
    code.external_data.add(key="location", value=MANIFEST)
