displays_source = files('displays.c', 'power.c', 'settings.c')

blitd = executable(
	'blitd',
	displays_source,
	'console.c',
	'frame_loop.c',
	'main.c',
	'options.c',
	dependencies: [drm_backend, output, scene, server],
	install: true,
)
