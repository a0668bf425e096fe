foreach name : ['charges', 'index', 'limits', 'slots']
	test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: [scene, testing]))
endforeach
