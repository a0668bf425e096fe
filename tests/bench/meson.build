bench = executable(
	'blitd-bench',
	'art.c',
	'main.c',
	'pixels.c',
	'scenes.c',
	'scenes_blitd.c',
	'scenes_pixman.c',
	include_directories: include_directories('..'),
	dependencies: [scene, output, pixman],
)

benchmark('bench', bench, timeout: 300, verbose: true)
