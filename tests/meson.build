cmocka = dependency('cmocka', required: get_option('tests'), disabler: true)
pixman = dependency('pixman-1', required: get_option('tests'), disabler: true)

testing = declare_dependency(include_directories: include_directories('.'), dependencies: cmocka)

subdir('util')
subdir('pixel')
subdir('raster')
subdir('scene')
subdir('output')
subdir('client')
subdir('ctl')
subdir('bench')
subdir('guest')
