pixel = declare_dependency(
	link_with: static_library(
		'pixel',
		'blend.c',
		'image.c',
		'kernels.c',
		'simd.c',
		dependencies: [protocol, util],
	),
	dependencies: [protocol, util],
)
