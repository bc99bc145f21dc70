# Plays the tutorial's scene for some frames, and prints what is in it.
extends SceneTree


func _initialize():
	var main = load("res://main.tscn").instantiate()
	root.add_child(main)
	await process_frame
	var hero: AnimatedSprite2D = main.get_node("Hero")
	var ground: TileMapLayer = main.get_node("Floor")
	var start = hero.position.x
	await hero.animation_looped
	var found = {"has_walked": hero.position.x > start, "feet": {}, "icons": []}
	for name in hero.sprite_frames.get_animation_names():
		found.feet[name] = feet_of(hero, name)
	for name in ["Heart", "Coin", "Potion"]:
		found.icons.append(str(main.get_node(name).texture.get_size()))
	found.tiles = ground.get_used_cells().filter(ground.get_cell_tile_data).size()
	print("FOUND ", JSON.stringify(found))
	quit()


# The y below each frame's lowest pixel. The atlas is trimmed, so that is where its region ends.
func feet_of(hero: AnimatedSprite2D, name: String) -> Array:
	var feet = []
	for index in hero.sprite_frames.get_frame_count(name):
		var frame: AtlasTexture = hero.sprite_frames.get_frame_texture(name, index)
		var top = hero.position.y - frame.get_height() / 2.0
		feet.append(top + frame.margin.position.y + frame.region.size.y)
	return feet
