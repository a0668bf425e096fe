ctl_dependencies = [
	libblitd_image,
	dependency('glib-2.0', version: '>=2.68', include_type: 'system'),
	dependency('json-c', include_type: 'system'),
	dependency('libevdev', include_type: 'system'),
	cc.find_library('m', required: false),
]

ctl = declare_dependency(
	link_with: static_library(
		'ctl',
		'animate.c',
		'answer.c',
		'args.c',
		'color.c',
		'command.c',
		'create.c',
		'draw.c',
		'edit.c',
		'events.c',
		'failure.c',
		'flow.c',
		'gradient.c',
		'inject.c',
		'kinds.c',
		'list.c',
		'number.c',
		'palette.c',
		'property.c',
		'query.c',
		'script.c',
		'seat.c',
		'session.c',
		'style.c',
		'timing.c',
		'value.c',
		dependencies: ctl_dependencies,
	),
	dependencies: ctl_dependencies,
	include_directories: src_include,
)

blitctl = executable('blitctl', 'main.c', dependencies: ctl, install: true)
