foreach name : ['tiles', 'mapping', 'damage', 'pacing']
	sources = ['test_@0@.c'.format(name), name in ['tiles', 'mapping'] ? [] : 'rig.c']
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
