displays_source = files('displays.c', 'modes.c', 'news.c', 'picture.c', 'power.c', 'settings.c')

default_config = get_option('prefix') / get_option('sysconfdir') / 'blitd.conf'

# Not at `default_config`, where installing again would overwrite what an administrator wrote.
install_data('blitd.conf', install_dir: get_option('datadir') / 'doc/blitd/examples')

libsystemd = dependency('libsystemd', required: get_option('systemd'))
service = declare_dependency(
	sources: libsystemd.found() ? files('fd_store.c', 'service.c') : files('service_none.c'),
	dependencies: libsystemd,
)

daemon_dependencies = [
	dependency('inih'),
	cc.find_library('m', required: false),
	drm_backend,
	fbdev_backend,
	input,
	output,
	scene,
	server,
	state,
]

daemon_library = static_library(
	'daemon',
	displays_source,
	'config.c',
	'config_file.c',
	'console.c',
	'frame_loop.c',
	'host.c',
	'option.c',
	'options.c',
	'output_options.c',
	'places.c',
	'reconfigure.c',
	'saved_outputs.c',
	'seat.c',
	c_args: '-DDEFAULT_CONFIG="@0@"'.format(default_config),
	dependencies: [daemon_dependencies, service],
)
daemon = declare_dependency(link_with: daemon_library, dependencies: [daemon_dependencies, libsystemd])

blitd = executable('blitd', 'main.c', dependencies: daemon, install: true)
