blitd-demo(1)

# NAME

blitd-demo - show what blitd can draw

# SYNOPSIS

*blitd-demo* [_SCENE_] [_OPTION_]...

# DESCRIPTION

Plays a scene on a running *blitd*(8) until it is interrupted.

# OPTIONS

*--list*
	Name the scenes. The first is the default.

*--frames* _N_
	Stop after _N_ frames.

*--screenshot* _FILE_
	Save the last frame as a PNG. Without *--frames*, that is the first.

*--socket* _PATH_
	By default *$BLITD_SOCKET*, else _/run/blitd/blitd.sock_.

*--help*, *--version*
	Print and exit.

# EXIT STATUS

0 done, 1 refused, 2 wrong usage, 3 no daemon.

# SEE ALSO

*blitctl*(1), *blitd*(8)
