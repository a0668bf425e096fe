state_dependencies = [server, cc.find_library('m'), dependency('libxxhash', version: '>=0.8')]

state = declare_dependency(
	link_with: static_library(
		'state',
		'chunks.c',
		'encode.c',
		'folder.c',
		'instant.c',
		'journal.c',
		'journal_load.c',
		'lag.c',
		'lasting.c',
		'merge.c',
		'record.c',
		'recover.c',
		'restore.c',
		'state.c',
		'store.c',
		'tracker.c',
		'version1.c',
		'wear.c',
		'writer.c',
		dependencies: state_dependencies,
	),
	dependencies: state_dependencies,
)
