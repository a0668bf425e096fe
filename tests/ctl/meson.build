foreach name : ['values', 'matrix', 'save_png']
	source = 'test_@0@.c'.format(name)
	test(name, executable('test_' + name, source, dependencies: [ctl, gdk_pixbuf, testing]))
endforeach
