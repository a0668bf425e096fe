input_dependencies = [
	hotplug,
	protocol,
	util,
	dependency('libevdev', include_type: 'system'),
	dependency('libinput', version: '>=1.19'),
	dependency('libudev'),
	dependency('xkbcommon'),
]

input = declare_dependency(
	link_with: static_library(
		'input',
		'devices.c',
		'gamepads.c',
		'input.c',
		'keyboard.c',
		dependencies: input_dependencies,
	),
	dependencies: input_dependencies,
)
