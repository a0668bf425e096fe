fbdev_dependencies = [hotplug, pixel, util, dependency('threads')]

fbdev_backend = declare_dependency(
	link_with: static_library(
		'fbdev_backend',
		'backend.c',
		'device.c',
		'flipper.c',
		'staging.c',
		dependencies: fbdev_dependencies,
	),
	dependencies: fbdev_dependencies,
)
