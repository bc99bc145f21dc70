# Prints the AtlasTextures whose paths or uids it is given. Each is then changed and saved.
extends SceneTree


func _initialize():
	var found = {}
	for path in OS.get_cmdline_user_args():
		var still: AtlasTexture = load(path)
		var image = still.get_image()
		image.convert(Image.FORMAT_RGBA8)
		var whole = Image.create(still.get_width(), still.get_height(), false, Image.FORMAT_RGBA8)
		whole.blit_rect(image, Rect2i(Vector2i.ZERO, image.get_size()), still.margin.position)
		found[path] = {
			"pixels": whole.get_data().hex_encode(),
			"uid": ResourceUID.id_to_text(ResourceLoader.get_resource_uid(still.resource_path)),
			"clips": still.filter_clip,
		}
		still.filter_clip = true
		ResourceSaver.save(still)
		ResourceSaver.set_uid(still.resource_path, ResourceUID.text_to_id(found[path].uid))
	print("FOUND ", JSON.stringify(found))
	quit()
