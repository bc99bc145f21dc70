# Prints what a game would get from out/art.tres. With "edit", then sets it up as a user might.
extends SceneTree


func _initialize():
	var tiles: TileSet = load("res://out/art.tres")
	var source: TileSetAtlasSource = tiles.get_source(0)
	var places: Dictionary = tiles.get_meta("tiles")
	if "edit" in OS.get_cmdline_user_args():
		edit(tiles, source, places["b"])
	var found = {"size": [tiles.tile_size.x, tiles.tile_size.y], "tiles": {}}
	found.count = source.get_tiles_count()
	for name in places:
		found.tiles[name] = describe(tiles, source, places[name])
	print("FOUND ", JSON.stringify(found))
	quit()


func describe(tiles: TileSet, source: TileSetAtlasSource, place: Vector2i) -> Dictionary:
	var image = source.texture.get_image().get_region(source.get_tile_texture_region(place))
	image.convert(Image.FORMAT_RGBA8)
	var data = source.get_tile_data(place, 0)
	var is_solid = tiles.get_physics_layers_count() and data.get_collision_polygons_count(0)
	return {
		"place": [place.x, place.y],
		"pixels": image.get_data().hex_encode(),
		"shape": str(data.get_collision_polygon_points(0, 0)) if is_solid else "",
		"terrain": tiles.get_terrain_name(0, data.terrain) if data.terrain >= 0 else "",
		"alternatives": source.get_alternative_tiles_count(place),
	}


func edit(tiles: TileSet, source: TileSetAtlasSource, place: Vector2i):
	tiles.add_physics_layer()
	tiles.add_terrain_set()
	tiles.add_terrain(0)
	tiles.set_terrain_name(0, 0, "grass (\n[resource]")
	var data = source.get_tile_data(place, 0)
	data.add_collision_polygon(0)
	data.set_collision_polygon_points(0, 0, [Vector2(-6, -5), Vector2(6, -5), Vector2(0, 5)])
	data.terrain_set = 0
	data.terrain = 0
	source.create_alternative_tile(place)
	ResourceSaver.save(tiles)
