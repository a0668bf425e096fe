blitd_demo = executable(
	'blitd-demo',
	'art.c',
	'bubbles.c',
	'main.c',
	'player.c',
	dependencies: [libblitd, libblitd_image, cc.find_library('m')],
	install: true,
)
