project(
	'blitd',
	'c',
	version: '0.1.0',
	license: 'MIT',
	meson_version: '>=1.0.0',
	default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
python = find_program('python3')

add_project_arguments(
	'-D_GNU_SOURCE',
	'-D_FILE_OFFSET_BITS=64',
	'-DBLITD_VERSION="@0@"'.format(meson.project_version()),
	cc.get_supported_arguments(
		'-Wformat=2',
		'-Wmissing-prototypes',
		'-Wshadow',
		'-Wstrict-prototypes',
		'-Wundef',
		'-Wvla',
		'-Wno-missing-field-initializers',
		'-Wno-unused-parameter',
	),
	language: 'c',
)

root_include = include_directories('.')

subdir('protocol')
subdir('src')
if get_option('tests').allowed()
	subdir('tests')
endif
