raster = declare_dependency(
	link_with: static_library(
		'raster',
		'batch.c',
		'line.c',
		'primitives.c',
		'raster.c',
		c_args: scalar_rects,
		dependencies: pixel,
	),
	dependencies: pixel,
)
