test('util', executable('test_util', 'test_util.c', dependencies: [util, testing]))
