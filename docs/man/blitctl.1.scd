blitctl(1)

# NAME

blitctl - draw on blitd's display from a shell

# SYNOPSIS

*blitctl* [_OPTION_]... _COMMAND_ [_ARGUMENT_]... [_KEY_=_VALUE_]...

*blitctl* *--help* [_COMMAND_]

; body

# SEE ALSO

*blitd*(8), *libblitd*(3)
