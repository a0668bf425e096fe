test('kernels', executable('test_kernels', 'test_kernels.c', dependencies: [pixel, testing]))
test('blend', executable('test_blend', 'test_blend.c', dependencies: [pixel, testing, pixman]))
