wraps = []
foreach name : [
	'aligned_alloc',
	'calloc',
	'malloc',
	'memfd_create',
	'pthread_create',
	'realloc',
	'reallocarray',
	'strdup',
	'strndup',
	'tsearch',
]
	wraps += '-Wl,--wrap=' + name
endforeach

executable(
	'blitd-starved',
	'starve.c',
	objects: blitd.extract_all_objects(recursive: false),
	link_args: wraps,
	dependencies: daemon,
)

wraps = []
foreach name : ['fsync', 'open64', 'openat64', 'pwrite64', 'renameat', 'unlinkat']
	wraps += '-Wl,--wrap=' + name
endforeach

executable(
	'blitd-unsteady',
	'unsteady.c',
	objects: blitd.extract_all_objects(recursive: false),
	link_args: wraps,
	dependencies: daemon,
)

wraps = []
foreach name : ['edit_advance', 'tracker_refresh', 'transaction_commit', 'transaction_discard']
	wraps += '-Wl,--wrap=' + name
endforeach

executable(
	'blitd-minced',
	'mince.c',
	objects: blitd.extract_all_objects(recursive: false),
	link_args: wraps,
	dependencies: daemon,
)
