state_dependencies = [server, dependency('libxxhash', version: '>=0.8')]

state = declare_dependency(
	link_with: static_library(
		'state',
		'chunks.c',
		'encode.c',
		'folder.c',
		'journal.c',
		'restore.c',
		'state.c',
		'store.c',
		'tracker.c',
		dependencies: state_dependencies,
	),
	dependencies: state_dependencies,
)
