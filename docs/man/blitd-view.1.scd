blitd-view(1)

# NAME

blitd-view - show a running blitd in a desktop window

# SYNOPSIS

*blitd-view* [_OPTION_]...

; body

# SEE ALSO

*blitd*(8), *blitctl*(1)
