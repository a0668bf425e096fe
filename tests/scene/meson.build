foreach name : ['charges', 'index', 'slots']
	test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: [scene, testing]))
endforeach
