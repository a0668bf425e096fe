server_dependencies = [scene]

server = declare_dependency(
	link_with: static_library(
		'server',
		'admins.c',
		'client.c',
		'connection.c',
		'drawing.c',
		'handles.c',
		'inject.c',
		'listener.c',
		'objects.c',
		'outputs.c',
		'overlaps.c',
		'palettes.c',
		'queries.c',
		'replay.c',
		'routing.c',
		'server.c',
		'surfaces.c',
		'time.c',
		'text.c',
		'transaction.c',
		'users.c',
		dependencies: server_dependencies,
	),
	dependencies: server_dependencies,
)
