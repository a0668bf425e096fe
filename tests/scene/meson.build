test('index', executable('test_index', 'test_index.c', dependencies: [scene, testing]))
