foreach name : ['bands', 'check', 'draw', 'fills', 'lines', 'properties', 'shading']
	test(name, executable('test_' + name, 'test_@0@.c'.format(name), dependencies: [raster, testing, cc.find_library('m')]))
endforeach
test('blit', executable('test_blit', 'test_blit.c', dependencies: [raster, testing, pixman, cc.find_library('m')]))
