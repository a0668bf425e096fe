bench = executable(
	'blitd-bench',
	'art.c',
	'main.c',
	'pixels.c',
	'race.c',
	'report.c',
	'scenes.c',
	'scenes_blitd.c',
	'scenes_pixman.c',
	include_directories: include_directories('..'),
	dependencies: [scene, output, pixman, dependency('json-c', include_type: 'system')],
)

benchmark('bench', bench, args: '--quick', timeout: 120, verbose: true)
