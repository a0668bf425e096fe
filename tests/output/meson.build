foreach name : ['tiles', 'damage', 'pacing']
	sources = ['test_@0@.c'.format(name), name == 'tiles' ? [] : 'rig.c']
	test(name, executable('test_' + name, sources, dependencies: [output, testing]))
endforeach

test(
	'displays',
	executable(
		'test_displays',
		'test_displays.c',
		displays_source,
		dependencies: [output, scene, testing],
	),
)
