src_include = include_directories('.')

# The daemon's layers. Each may use those above it.
subdir('util')
subdir('pixel')
subdir('raster')
subdir('text')
subdir('scene')
subdir('output')
subdir('input')
subdir('server')
subdir('state')
subdir('daemon')

# The library, and programs that use only its public API.
subdir('client')
subdir('image')
subdir('ctl')
subdir('demo')
subdir('view')
