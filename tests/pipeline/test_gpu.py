"""A build gives processes to what runs on the CPU, even where ONNX Runtime has CUDA."""

import json
import shutil

import pytest

from spritewright.batch import workers
from spritewright.models import devices, runtime
from spritewright.models.manifest import MANIFEST, SHIPPED
from spritewright_pipeline.build.builder import open_files
from spritewright_pipeline.build.gpu import takes_gpu
from spritewright_pipeline.rules.load import load_project


def recipe_of(game, more=""):
    game.write("spritewright.toml", f'[[rule]]\nsource = "art"\noutput = "out"\n{more}')
    return load_project(open_files(game.root)).rules[0].recipe(())


@pytest.mark.parametrize(
    ("device", "frames", "expected"),
    [("auto", 1, False), ("auto", 3, True), ("cpu", 3, False), ("cuda", 1, True)],
)
def test_auto_is_foreseen_to_take_the_gpu_only_for_a_large_job(
    game, monkeypatch, device, frames, expected
):
    monkeypatch.setattr(runtime, "GPU_CELLS", 300)
    first, *rest = (game.picture(seed, (40, 40)) for seed in range(frames))
    game.draw("art/still.png", size=(40, 40))
    first.save(game / "art/walk.gif", save_all=True, append_images=rest)
    recipe = recipe_of(game, f'cell = 4\ndevice = "{device}"')
    assert takes_gpu(recipe, [game / "art/walk.gif"]) is expected
    assert takes_gpu(recipe, [game / "art/still.png"] * frames) is expected


def test_a_paper_model_takes_the_gpu_for_any_source(game):
    manifest = shutil.copytree(SHIPPED / "pixelize", game / "model") / MANIFEST
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"preset": "paper"}))
    game.write("art/a.svg", "<svg/>")
    assert takes_gpu(recipe_of(game, 'model = "model"'), [game / "art/a.svg"])
    assert not takes_gpu(recipe_of(game), [game / "art/a.svg"])


@pytest.mark.parametrize(
    ("has_cuda", "device", "in_processes"),
    [(True, "auto", 64), (True, "cpu", 64), (True, "cuda", 0), (False, "cuda", 64)],
)
def test_only_work_for_a_gpu_is_kept_on_threads(game, monkeypatch, has_cuda, device, in_processes):
    spread, spread_out = [], workers._in_processes

    def counting(work, tasks, cores):
        spread.extend(tasks)
        return spread_out(work, tasks, cores)

    monkeypatch.setattr(workers, "_in_processes", counting)
    monkeypatch.setattr(workers, "usable_cores", lambda: 2)
    monkeypatch.setattr(devices, "cuda_is_listed", lambda: has_cuda)
    game.rules(f'device = "{device}"')
    for seed in range(64):
        game.draw(f"art/{seed}.png", seed)
    game.build()
    assert len(spread) == in_processes
    assert all(game.shows(f"out/{seed}.png", seed) for seed in range(64))
