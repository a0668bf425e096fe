libblitd(3)

# NAME

libblitd - draw on blitd's display from C

# SYNOPSIS

*#include <blitd.h>*

Compile and link with *pkg-config --cflags --libs blitd*.

; body

# SEE ALSO

*blitctl*(1), *blitd*(8)
