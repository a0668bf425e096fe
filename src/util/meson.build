# GCC moves rectangles between scalar and vector registers, which slows small primitives.
scalar_rects = cc.get_supported_arguments('-fno-tree-slp-vectorize')

util = declare_dependency(
	link_with: static_library(
		'util',
		'buffer.c',
		'fault.c',
		'log.c',
		'loop.c',
		'memory.c',
		'pool.c',
		'rect_log.c',
		'thread.c',
		'trig.c',
		'utf8.c',
		c_args: scalar_rects,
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
