test('kernels', executable('test_kernels', 'test_kernels.c', dependencies: [pixel, testing]))
test('blend', executable('test_blend', 'test_blend.c', dependencies: [pixel, testing, pixman]))
test('formats', executable('test_formats', 'test_formats.c', dependencies: [pixel, testing]))
test('present', executable('test_present', 'test_present.c', dependencies: [pixel, testing]))
