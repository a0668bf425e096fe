#!/bin/sh
# A touch kiosk with a list of 500 shops, for any screen. blitd scrolls the list and shows
# each press by itself. The script wakes only for a tap, to open or close the dialog.
set -eu

TRADES="📚 Books|🌷 Flowers|👟 Shoes|🧸 Toys|🧀 Cheese|🎸 Music|👓 Optics|🚲 Cycles|🍵 Teas|🎨 Paints"
OWNERS="Amber|Birch|Cedar|Clover|Coral|Fern|Harbour|Hazel|Heron|Juniper"
KINDS="& Co|Corner|House|Market|Works"

shape=1280x720
if blitctl status | awk -F'[ x]+' '/^output/ { exit $3 > $4 + 0 }'; then shape=720x1280; fi

shops() {
	awk -v trades="$TRADES" -v owners="$OWNERS" -v kinds="$KINDS" 'BEGIN {
		split(trades, trade, "|"); split(owners, owner, "|"); split(kinds, kind, "|")
		for (n = 0; n < 500; n++) {
			split(trade[n * 7 % 10 + 1], words, " ")
			printf "%d|%s|%s %s %s|Floor %d, unit %d\n", n, words[1], owner[(n + int(n / 10)) % 10 + 1],
				words[2], kind[(n + int(n / 100)) % 5 + 1], n * 3 % 4 + 1, n * 37 % 500 + 1
		}
	}'
}

{
	cat <<-END
		remove 'kiosk*'
		box kiosk color=#eef1f6
		group kiosk.page parent=kiosk size=$shape fit=stretch layout=column align=stretch
		box kiosk.head parent=kiosk.page z=1 layout=row align=center padding=32 stops=#2b5fd9,#1d3f9e shadow=2 shadow-blur=14
		text kiosk.title 'Find a shop' parent=kiosk.head grow=1 size=48 font='Sans Bold'
		clock kiosk.time %H:%M parent=kiosk.head size=36 color=#cfdcff
		scroll kiosk.list parent=kiosk.page grow=1 drag=y layout=column align=stretch padding=24 gap=14
		box kiosk.veil parent=kiosk.page flow=off z=2 color=#0c1430a0 input=touch visible=off
		box kiosk.dialog parent=kiosk.veil x=50% y=50% anchor=center width=560 layout=column align=center \
			padding=40 gap=18 radius=32 shadow=12 shadow-blur=40 input=block
		text kiosk.name '' parent=kiosk.dialog size=38 align=center font='Sans Bold' color=#16203a
		text kiosk.place '' parent=kiosk.dialog size=28 color=#5c6784
		qr kiosk.map '' parent=kiosk.dialog width=260 color=#16203a
		text kiosk.close Close parent=kiosk.dialog width=100% align=center size=32 padding=22 radius=18 \
			font='Sans Bold' background=#2b5fd9 input=touch
	END
	shops | while IFS='|' read -r n icon name place; do
		row=kiosk.row.$n
		cat <<-END
			box $row parent=kiosk.list layout=row align=center padding=20 gap=22 radius=20 input=touch
			box $row.press parent=$row flow=off radius=20 color=#d5e1ff
			set $row pressed=$row.press
			text $row.icon $icon parent=$row size=52
			group $row.words parent=$row grow=1 layout=column gap=4
			text $row.name '$name' parent=$row.words size=30 lines=1 font='Sans Bold' color=#16203a
			text $row.place '$place' parent=$row.words size=23 color=#5c6784
			text $row.more › parent=$row size=44 color=#a9b3cc
		END
	done
} | blitctl run -

open_dialog() {
	shops | grep "^$1|" | while IFS='|' read -r n _ name place; do
		blitctl run - <<-END
			set kiosk.name 'text=$name'
			set kiosk.place 'text=$place'
			set kiosk.map text=https://example.org/shops/$n
			set kiosk.veil visible=on opacity=0
			set kiosk.dialog scale=0.85
			animate kiosk.veil opacity=1 time=150ms
			animate kiosk.dialog scale=1 time=250ms ease=back
		END
	done
}

blitctl events | while read -r event; do
	case $event in
	*'"click"'*'"kiosk.row.'*)
		row=${event#*kiosk.row.}
		open_dialog "${row%%\"*}"
		;;
	*'"click"'*) blitctl set kiosk.veil visible=off ;;
	esac
done
