#!/usr/bin/python3
"""A touch panel for a pump: a gauge, a live plot and buttons, laid out for 480×320."""

import math
import random
from collections import deque

import blitd

BACK, CARD, LINE, RAISED, DIM = "#081018", "#182431", "#293849", "#314563", "#8ca2bd"
COOL, WARM, HOT, GOOD = "#39c7f7", "#ffc342", "#ff5963", "#21a26b"
MOST = 10  # bar


class Pump:
    """Stands in for the hardware."""

    def __init__(self) -> None:
        self.running, self.target = True, 6.0
        self.pressure = self.rate = 0.0
        self.history: deque[float] = deque(maxlen=100)

    def sample(self) -> None:
        self.rate += 0.05 * (self.target * self.running - self.pressure) - 0.2 * self.rate
        self.pressure = min(max(self.pressure + self.rate + random.gauss(0, 0.02), 0), MOST)
        self.history.append(self.pressure)


def card(parent: blitd.Object, x: int, y: int, width: int, height: int) -> blitd.Box:
    return blitd.Box(parent, x=x, y=y, width=width, height=height, radius=12, color=CARD)


def centred(parent: blitd.Object, text: str, y: blitd.Length, size: int,
            color: str = "white") -> blitd.Text:
    return blitd.Text(parent, text, x="50%", y=y, anchor="center", size=size, color=color,
                      font="Sans Bold")


class Gauge:
    def __init__(self, parent: blitd.Object) -> None:
        face = blitd.Drawing(parent)
        heat = blitd.Gradient((70, 0), (176, 0), COOL, WARM, HOT)
        face.arc(104, 104, 92, -125, 125, heat, stroke=9, cap="round", smooth=True)
        for bar in range(MOST + 1):
            angle = math.radians(bar * 25 - 125)
            dx, dy = math.sin(angle), -math.cos(angle)
            face.line(104 + 78 * dx, 104 + 78 * dy, 104 + 72 * dx, 104 + 72 * dy, DIM, stroke=2,
                      smooth=True)
            if bar % 2 == 0:
                face.text(92 + 59 * dx, 97 + 59 * dy, str(bar), DIM, size=12, width=24,
                          align="center")
        hand = blitd.Surface(parent.display, 20, 90)
        hand.polygon([(9, 2), (11, 2), (14, 80), (6, 80)], smooth=True)
        hand.circle(10, 80, 9, smooth=True)
        hand.circle(10, 80, 4, CARD, smooth=True)
        self.needle = blitd.Sprite(parent, hand, x=104, y=104, anchor=(10, 80), angle=-125,
                                   filter="bilinear")
        self.reading = centred(parent, "", 160, 30)
        centred(parent, "bar", 184, 12, DIM)

    def show(self, pressure: float) -> None:
        self.needle.animate(0.1, angle=pressure * 25 - 125)
        self.reading.text = f"{pressure:.1f}"


def plot(drawing: blitd.Drawing, pump: Pump) -> None:
    def row(pressure: float) -> float:
        return 186 - pressure * 15

    drawing.text(14, 10, "Last 10 seconds", DIM, size=12)
    drawing.lines([(14, row(bar), 226, row(bar)) for bar in range(0, MOST + 1, 2)], LINE)
    drawing.rects([(x, row(pump.target), 4, 1) for x in range(14, 226, 8)], WARM)
    points = [(224 - age * 2.12, row(bar)) for age, bar in enumerate(reversed(pump.history))]
    drawing.polygon([*points, (points[-1][0], 186), (224, 186)],
                    blitd.Gradient((0, 36), (0, 186), COOL + "90", COOL + "08"))
    drawing.polyline(points, COOL, stroke=2, join="round", smooth=True)
    drawing.circle(*points[0], 4, smooth=True)


def main(display: blitd.Display) -> None:
    with display.transaction():
        blitd.Box(display, color=BACK)
        panel = blitd.Group(display, size=(480, 320))  # scales to any other screen
        blitd.Text(panel, "Coolant pump", x=14, y=9, size=18, font="Sans Bold")
        state = blitd.Text(panel, x="100%-14", y=12, anchor="top-right", size=14)
        gauge = Gauge(card(panel, 10, 40, 208, 200))
        graph = blitd.Drawing(card(panel, 230, 40, 240, 200))
        setting = card(panel, 10, 250, 290, 60)
        centred(setting, "target", 14, 12, DIM)
        target = centred(setting, "", 38, 22, WARM)
        less, more = card(panel, 10, 250, 76, 60), card(panel, 224, 250, 76, 60)
        power = card(panel, 312, 250, 158, 60)
        for button in less, more, power:
            button.set(input="touch", color=RAISED)
        centred(less, "−", "50%", 30)
        centred(more, "+", "50%", 30)
        action = centred(power, "", "50%", 20)

        def refresh() -> None:
            gauge.show(pump.pressure)
            plot(graph, pump)
            target.text = f"{pump.target:.1f} bar"
            state.set(text="● running" if pump.running else "● stopped",
                      color=GOOD if pump.running else DIM)
            action.text, power.color = ("Stop", "#c63842") if pump.running else ("Start", GOOD)

        pump.sample()
        refresh()

    for event in display.events(tick=0.1):
        with display.transaction():
            match event:
                case blitd.Tick():
                    pump.sample()
                case blitd.Down() if event.object:
                    event.object.opacity = 0.6
                case blitd.Up() | blitd.Cancel() if event.object:
                    event.object.animate(0.2, opacity=1)
                case blitd.Click() if event.object is power:
                    pump.running = not pump.running
                case blitd.Click():
                    step = 0.5 if event.object is more else -0.5
                    pump.target = min(max(pump.target + step, 0), MOST)
            refresh()


pump = Pump()  # outside main(), so that it outlasts a restart of the daemon
blitd.run(main)
