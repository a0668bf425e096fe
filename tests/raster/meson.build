foreach name : ['check', 'draw']
	test(name, executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [raster, testing]))
endforeach
