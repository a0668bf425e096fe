raster = declare_dependency(
	link_with: static_library(
		'raster',
		'batch.c',
		'blit.c',
		'gradient.c',
		'line.c',
		'primitives.c',
		'primitives_basic.c',
		'primitives_blit.c',
		'raster.c',
		'span.c',
		c_args: scalar_rects,
		dependencies: pixel,
	),
	dependencies: pixel,
)
