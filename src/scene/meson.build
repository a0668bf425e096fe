scene_dependencies = [raster]

scene = declare_dependency(
	link_with: static_library(
		'scene',
		'account.c',
		'apply.c',
		'box.c',
		'draft.c',
		'edit.c',
		'group.c',
		'index.c',
		'layout.c',
		'names.c',
		'object.c',
		'paint.c',
		'palette.c',
		'pixels.c',
		'properties.c',
		'resource.c',
		'scene.c',
		'site.c',
		'sprite.c',
		'surface.c',
		'ticker.c',
		dependencies: scene_dependencies,
	),
	dependencies: scene_dependencies,
)
