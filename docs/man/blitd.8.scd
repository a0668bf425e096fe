blitd(8)

# NAME

blitd - own the display, and let programs draw on it through a socket

# SYNOPSIS

*blitd* [_OPTION_]...

; body

# SEE ALSO

*blitctl*(1), *blitd-demo*(1), *blitd.conf*(5), *libblitd*(3)

The Debian package has the whole manual in _/usr/share/doc/blitd_.
