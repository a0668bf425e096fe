util = declare_dependency(
	link_with: static_library(
		'util',
		'buffer.c',
		'fault.c',
		'log.c',
		'loop.c',
		'pool.c',
		'rect_log.c',
		'thread.c',
		'trig.c',
		'utf8.c',
		include_directories: src_include,
	),
	include_directories: src_include,
	dependencies: dependency('threads'),
)

hotplug_dependencies = [util, dependency('libudev')]

hotplug = declare_dependency(
	link_with: static_library('hotplug', 'hotplug.c', dependencies: hotplug_dependencies),
	dependencies: hotplug_dependencies,
)
