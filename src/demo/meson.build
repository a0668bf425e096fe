blitd_demo = executable(
	'blitd-demo',
	'art.c',
	'bubbles.c',
	'card.c',
	'cycle.c',
	'lettering.c',
	'main.c',
	'pixels.c',
	'player.c',
	'solid.c',
	dependencies: [libblitd, libblitd_image, cc.find_library('m')],
	install: true,
)
