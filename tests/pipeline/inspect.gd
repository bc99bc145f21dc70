# Prints what a game would get from out/. With "edit", then changes the SpriteFrames as a user might.
# With "save", only saves them.
extends SceneTree


func _initialize():
	var found = {"textures": {}, "animations": {}}
	for file in DirAccess.get_files_at("res://out"):
		if file.ends_with(".png"):
			var path = "res://out/" + file
			var uid = ResourceUID.id_to_text(ResourceLoader.get_resource_uid(path))
			found.textures[file] = {"uid": uid, "pixels": pixels_of(load(uid))}
	var frames: SpriteFrames = load("res://out/hero.tres")
	for name in frames.get_animation_names():
		found.animations[name] = describe(frames, name)
	if "edit" in OS.get_cmdline_user_args():
		edit(frames)
	if "save" in OS.get_cmdline_user_args():
		ResourceSaver.save(frames)
	print("FOUND ", JSON.stringify(found))
	quit()


func describe(frames: SpriteFrames, name: String) -> Dictionary:
	var pictures = []
	for index in frames.get_frame_count(name):
		pictures.append(pixels_of(frames.get_frame_texture(name, index)))
	return {
		"speed": frames.get_animation_speed(name),
		"loop": frames.get_animation_loop(name),
		"frames": pictures,
	}


func pixels_of(texture: Texture2D) -> String:
	var image = texture.get_image()
	image.convert(Image.FORMAT_RGBA8)
	var whole = Image.create(texture.get_width(), texture.get_height(), false, Image.FORMAT_RGBA8)
	var corner = texture.margin.position if texture is AtlasTexture else Vector2.ZERO
	whole.blit_rect(image, Rect2i(Vector2i.ZERO, image.get_size()), corner)
	return whole.get_data().hex_encode()


func edit(frames: SpriteFrames):
	var still = frames.get_frame_texture(frames.get_animation_names()[0], 0)
	frames.set_animation_speed("hero/walk", 3)
	frames.set_animation_loop("hero/walk", false)
	frames.add_animation("mine")
	frames.add_frame("mine", still)
	frames.add_frame("mine", load("res://out/noise.png"))
	ResourceSaver.save(frames)
