text_sources = files('worker.c')
text_dependencies = [pixel, dependency('threads')]

pango = dependency('pangoft2', version: '>=1.50', required: get_option('text'), include_type: 'system')
if pango.found()
	text_sources += files(
		'bitmap_fonts.c',
		'breaks.c',
		'bus_guard.c',
		'controls.c',
		'dilate.c',
		'divide.c',
		'fit.c',
		'font_list.c',
		'font_watch.c',
		'fonts.c',
		'glyphs.c',
		'markup.c',
		'page.c',
		'page_ink.c',
		'passage.c',
		'printer.c',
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
