util_test_dependencies = [util, testing, cc.find_library('m')]
test('util', executable('test_util', 'test_util.c', dependencies: util_test_dependencies))
