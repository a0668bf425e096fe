gdk_pixbuf = dependency('gdk-pixbuf-2.0', include_type: 'system')
image_symbols = files('libblitd-image.map')

image_library = shared_library(
	'blitd-image',
	'decode.c',
	'indexed.c',
	'load.c',
	'report.c',
	'save.c',
	'source.c',
	dependencies: [libblitd, gdk_pixbuf, dependency('libpng', include_type: 'system')],
	link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'libblitd-image.map',
	link_depends: image_symbols,
	version: meson.project_version(),
	install: true,
	install_rpath: library_rpath,
)

install_headers('../../include/blitd-image.h')

import('pkgconfig').generate(
	image_library,
	description: 'Picture files to blitd surfaces, and pixels to PNG',
	requires: 'blitd',
)

libblitd_image = declare_dependency(link_with: image_library, dependencies: libblitd)
