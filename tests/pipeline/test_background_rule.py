from PIL import Image


def test_a_rule_keeps_the_backdrop_out_of_the_sprite_and_the_projects_palette(game):
    game.rules('background = "auto"', before='[palette]\nfile = "game.hex"\ncolors = 8')
    figure = game.picture(1)
    (game / "art").mkdir(exist_ok=True)
    Image.alpha_composite(Image.new("RGBA", figure.size, "#00ff00"), figure).save(
        game / "art/a.png"
    )
    game.run("build")
    assert game.shows("out/a.png", 1)
    assert "00ff00" not in (game / "game.hex").read_text().lower()
