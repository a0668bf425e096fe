foreach name : ['tiles', 'damage', 'pacing']
	sources = ['test_@0@.c'.format(name), name == 'tiles' ? [] : 'rig.c']
	test(name, executable('test_' + name, sources, dependencies: [output, testing]))
endforeach
