#!/bin/sh
# A departure board, for a portrait screen of any size. It runs until it is stopped.
set -eu

# Minutes past each hour | platform | destination | calling at
TIMETABLE="04|2|Harbour Town|Millbrook, Eastgate and the ferry
11|5|Airport|Fast service
17|1|St Anne's Bay|Fernhill, Sandy Cross and Gull Point
23|3|University|Old Market and Science Park
30|6|Northfield|All stations
36|2|Harbour Town|Fast service
41|5|Airport|Exhibition Centre
48|4|Kingsmere|Two Bridges, Alder Vale and Kingsmere West
55|1|Lakeside|Fernhill and the Botanic Garden"
NEWS="Welcome to Central Station  •  Please keep your luggage with you  •  Doors close 30 seconds early  •"

# Everything inside the group is laid out at 720x1280, and scaled to the screen.
blitctl run - <<END
group board size=720x1280
box board.back parent=board color=#0b1626
box board.head parent=board height=150 color=#13294a
text board.title Departures parent=board x=36 y=75 anchor=left size=60 font='Sans Bold'
text board.clock '' parent=board x=684 y=75 anchor=right size=60 color=#ffc933
text board.news $(blitctl quote "$NEWS") parent=board y=100% anchor=bottom-left size=32 padding=22 \
	marquee=90 color=#0b1626 background=#ffc933
text board.stale 'Please listen for announcements' parent=board x=50% y=50% anchor=center size=36
END

# Prints the timetable from the next train on, each line led by the seconds until it leaves.
next_trains() {
	echo "$TIMETABLE" | while IFS='|' read -r minute rest; do
		echo "$(((${minute#0} * 60 - now % 3600 + 3569) % 3600 + 31))|$rest"
	done | sort -n | head -n 8
}

# The daemon removes each row as its doors close. If this script dies, it hides them all.
rows() {
	echo "remove 'board.row.*'"
	echo "group board.rows parent=board y=170 ttl=90s fallback=board.stale"
	n=0
	next_trains | while IFS='|' read -r wait platform place stops; do
		row=board.row.$n
		cat <<-END
			box $row parent=board.rows x=20 y=$((n * 127)) width=680 height=117 radius=14 \
				color=#14233b ttl=$((wait - 30))s expire=remove
			text $row.time $(date -d "@$((now + wait))" +%H:%M) parent=$row x=20 y=16 size=40 color=#ffc933
			text $row.wait '$(((wait + 59) / 60)) min' parent=$row x=22 y=70 size=24 color=#6fdc9b
			text $row.place $(blitctl quote "$place") parent=$row x=165 y=16 size=40 font='Sans Bold'
			text $row.stops $(blitctl quote "$stops") parent=$row x=166 y=70 size=24 width=410 lines=1 \
				color=#93a7c4
			text $row.platform $platform parent=$row x=100%-20 y=50% anchor=right width=72 size=44 \
				align=center padding=10 radius=12 background=#24467c font='Sans Bold'
		END
		n=$((n + 1))
	done
}

while now=$(date +%s); do
	# One run is one transaction, so the clock and the rows change in the same frame.
	{
		echo "set board.clock text=$(date -d "@$now" +%H:%M)"
		rows
	} | blitctl run -
	sleep $((60 - now % 60))
done
