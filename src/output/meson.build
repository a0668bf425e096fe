output = declare_dependency(
	link_with: static_library(
		'output',
		'headless.c',
		'output.c',
		'pacer.c',
		'present.c',
		'tiles.c',
		dependencies: [pixel, util],
	),
	dependencies: [pixel, util],
)

subdir('drm')
