# From this version a drag that leaves the window still ends with a release.
sdl = dependency('sdl2', version: '>=2.0.22', required: get_option('viewer'), include_type: 'system')

if sdl.found()
	executable(
		'blitd-view',
		'forward.c',
		'keys.c',
		'link.c',
		'main.c',
		'window.c',
		dependencies: [libblitd, sdl],
		install: true,
		install_rpath: program_rpath,
	)
endif
