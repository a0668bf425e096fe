displays_source = files('displays.c')

blitd = executable(
	'blitd',
	displays_source,
	'frame_loop.c',
	'main.c',
	'options.c',
	c_args: is_variable('drm_backend') ? [] : ['-DHEADLESS_ONLY'],
	dependencies: [get_variable('drm_backend', []), output, scene, server],
	install: true,
)
