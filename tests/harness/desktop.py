"""An X server with no screen, whose pixels a test can read and whose input it can play."""

import os
import subprocess
import tempfile

import numpy as np
from PIL import ImageGrab

from harness import PATIENCE


class Desktop:
    def __init__(self, width=640, height=480):
        self._log = tempfile.TemporaryFile()
        self.process = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", f"{width}x{height}x24", "-noreset",
             "-nolisten", "tcp", "-extension", "GLX"], stdout=subprocess.PIPE, stderr=self._log)
        number = self.process.stdout.readline().decode().strip()
        assert number, f"Xvfb did not start: {os.pread(self._log.fileno(), 4096, 0)}"
        self.name = f":{number}"
        self.environment = {
            "DISPLAY": self.name, "SDL_VIDEODRIVER": "x11", "SDL_RENDER_DRIVER": "software",
            "SDL_FRAMEBUFFER_ACCELERATION": "0",
            # Keeps SDL away from the input methods of whoever runs the tests.
            "DBUS_SESSION_BUS_ADDRESS": "disabled:", "DBUS_SYSTEM_BUS_ADDRESS": "disabled:",
            "XMODIFIERS": "",
        }

    def xdotool(self, *words, check=True):
        return subprocess.run(
            ["xdotool", *map(str, words)], env={**os.environ, **self.environment}, check=check,
            capture_output=True, text=True, timeout=PATIENCE).stdout

    def window(self, title="^blitd$"):
        """The id of the visible window with such a title, or None."""
        return self.xdotool("search", "--onlyvisible", "--name", title, check=False).strip() or None

    def grab(self, window):
        """A window's pixels, as opaque colours."""
        place = dict(line.split("=") for line in
                     self.xdotool("getwindowgeometry", "--shell", window).split())
        x, y, width, height = (int(place[key]) for key in ("X", "Y", "WIDTH", "HEIGHT"))
        image = ImageGrab.grab((x, y, x + width, y + height), xdisplay=self.name)
        red, green, blue = np.moveaxis(np.asarray(image.convert("RGB"), np.uint32), 2, 0)
        return 0xff000000 | red << 16 | green << 8 | blue

    def close(self):
        self.process.terminate()
        self.process.communicate()
