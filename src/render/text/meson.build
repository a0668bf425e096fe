text_sources = files('worker.c')
text_dependencies = [pixel, dependency('threads')]

pango = dependency('pangoft2', version: '>=1.44', required: get_option('text'), include_type: 'system')
if pango.found()
	text_sources += files(
		'breaks.c',
		'bus_guard.c',
		'dilate.c',
		'font_list.c',
		'font_watch.c',
		'fonts.c',
		'typesetter.c',
	)
	text_dependencies += [pango, dependency('fribidi', include_type: 'system'), cc.find_library('m')]
else
	text_sources += files('typesetter_none.c')
endif

text = declare_dependency(
	link_with: static_library('text', text_sources, dependencies: text_dependencies),
	dependencies: pixel,
)
