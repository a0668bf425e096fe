#!/bin/sh
# A café's menu board, for any screen. The script ends at once, and blitd keeps the board going.
set -eu

# Picture | its backdrop | name | price | what it is. The picture is NAME.jpg if there is one.
MENU="☕|#e9c9a0,#9c6238|Flat white|3.40|Two shots, and silky steamed milk
🥐|#ffe9b8,#e0a23f|Croissant|2.80|All butter, and baked here at six
🥪|#dcebc0,#7fa650|Club sandwich|7.50|Chicken, bacon and tomato on rye
🥗|#cdeee0,#4fa183|Garden salad|6.90|Leaves, radish and a lemon dressing
🍲|#ffd9bd,#d9713c|Soup of the day|5.20|Roast pumpkin, with warm bread
🍰|#ffdfe4,#d9738c|Strawberry cake|4.60|Three layers, with whipped cream"
NEWS="☀️ Breakfast until 11:30     🌱 Oat milk at no charge     🎷 Jazz on Fridays at 19:00     "

shape=1280x720 columns=3
if blitctl status | awk -F'[ x]+' '/^output/ { exit $3 > $4 + 0 }'; then shape=720x1280 columns=2; fi

dish() {
	card=cafe.$(echo "$3" | tr 'A-Z ' 'a-z-')
	if [ -f "$3.jpg" ]; then echo "load $card '$3.jpg'"; else cat <<-END
		surface $card 800 600 format=XRGB8888
		draw $card rect 0 0 800 600 radial=400,280,480 stops=$2
		draw $card text 0 160 $1 width=800 align=center size=240
	END
	fi
	cat <<-END
		group $card parent=cafe.menu grow=1 layout=column align=stretch radius=18 shadow=4 shadow-blur=16 shadow-color=#3a200c50
		sprite $card.photo $card parent=$card height=0 grow=1 fit=cover
		box $card.words parent=$card layout=column align=stretch padding=14 gap=2 color=#fffdf8
		group $card.line parent=$card.words layout=row align=center gap=10
		text $card.name '$3' parent=$card.line grow=1 size=25 min-size=16 lines=1 font='Serif Bold' color=#3a2414
		text $card.price $4 parent=$card.line size=25 digits=tabular font='Sans Bold' color=#b8501e
		text $card.about '$5' parent=$card.words size=16 lines=1 color=#7d6a5a
	END
}

{
	cat <<-END
		remove 'cafe*'
		box cafe stops=#f9f0e1,#ecd9bd
		group cafe.page parent=cafe size=$shape fit=stretch layout=column align=stretch
		box cafe.head parent=cafe.page layout=row align=center padding=24 gap=18 stops=#4a2c18,#33190b
		text cafe.title 'The <span color="#f2b866">Copper</span> Kettle' parent=cafe.head grow=1 markup=on size=40 min-size=24 lines=1 font='Serif Bold'
		clock cafe.day '%A' parent=cafe.head size=22 color=#d9bfa0
		clock cafe.time '%H:%M' parent=cafe.head size=40 font='Sans Bold'
		group cafe.menu parent=cafe.page grow=1 layout=grid columns=$columns align=stretch padding=24 gap=22
		text cafe.news '$NEWS' parent=cafe.page size=24 padding=12 marquee=120 color=#fbeedb background=#33190b
	END
	echo "$MENU" | while IFS='|' read -r picture backdrop name price about; do
		dish "$picture" "$backdrop" "$name" "$price" "$about"
	done
} | blitctl run -
