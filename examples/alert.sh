#!/bin/sh
# alert.sh MESSAGE [SECONDS]: slides a notice over the departure board, which then removes it.
set -eu
message=${1:?give a message, such as: alert.sh "The Airport train leaves from platform 3"}

blitctl run - <<END
text board.alert $(blitctl quote "$message") parent=board z=1 x=50% y=100%+200 anchor=bottom width=680 \
	size=38 font='Sans Bold' align=center padding=34 radius=14 background=#d92b3a \
	ttl=$(blitctl quote "${2:-20}s") expire=remove
animate board.alert y=1186 time=500ms ease=back
END
