displays_source = files('displays.c', 'modes.c', 'news.c', 'power.c', 'settings.c')

blitd = executable(
	'blitd',
	displays_source,
	'console.c',
	'frame_loop.c',
	'main.c',
	'options.c',
	'output_options.c',
	'places.c',
	'seat.c',
	dependencies: [drm_backend, fbdev_backend, input, output, scene, server],
	install: true,
)
