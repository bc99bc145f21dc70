import numpy as np
import pytest
from PIL import Image

import spritewright

RULE = '[[rule]]\nsource = "art"\noutput = "out"\n'


@pytest.fixture
def worn(game, figure, wear):
    (game / "art").mkdir()
    Image.fromarray(wear(figure(), 11.5)).save(game / "art/hero.png")
    return game / "art/hero.png"


def test_a_rule_snaps_whatever_cell_the_defaults_give_smooth_art(game, worn):
    game.write("spritewright.toml", f"[defaults]\ncell = 4\n{RULE}snap = true\n")
    assert game.build() == {"built": ["out/hero.png"]}
    assert np.array_equal(game.pixels("out/hero.png"), spritewright.snap(worn).convert("RGBA"))


def test_an_override_that_turns_it_off_has_that_cell_again(game, worn):
    override = '[[rule.override]]\nmatch = "hero.png"\nsnap = false\n'
    game.write("spritewright.toml", f"[defaults]\ncell = 1\n{RULE}snap = true\n{override}")
    game.build()
    assert game.pixels("out/hero.png").shape == game.pixels("art/hero.png").shape


def test_turning_it_on_rebuilds(game, worn):
    game.write("spritewright.toml", RULE)
    game.build()
    game.write("spritewright.toml", f"{RULE}snap = true\n")
    assert game.build() == {"built": ["out/hero.png"]}
    assert game.pixels("out/hero.png").shape == (22, 26, 4)


def test_a_size_is_noted_and_a_smooth_source_fails_alone(game, worn, repository):
    game.write("art/slime.svg", (repository / "examples/slime.svg").read_text())
    game.write("spritewright.toml", f"{RULE}snap = true\nsize = 16\n")
    result = game.build(status=1)
    assert result["built"] == ["out/hero.png"]
    assert "size has no effect while snap is on" in result["said"]
    assert "No grid" in result["said"]


def test_a_projects_palette_is_made_of_the_colours_that_were_meant(game, worn, figure):
    game.write("spritewright.toml", f'[palette]\nfile = "game.hex"\n{RULE}snap = true\n')
    game.build()
    assert np.abs(game.pixels("out/hero.png").astype(int) - figure()).max() <= 8
