output = declare_dependency(
	link_with: static_library(
		'output',
		'auto.c',
		'backlight.c',
		'composer.c',
		'headless.c',
		'mapping.c',
		'mode_choice.c',
		'output.c',
		'pacer.c',
		'present.c',
		'shadow.c',
		'share.c',
		'tiles.c',
		'vt.c',
		dependencies: [pixel, util],
	),
	dependencies: [pixel, util],
)

subdir('drm')
subdir('fbdev')
