"""A daemon that can be started again on the same folders, on a machine that lets it down."""

import ctypes
import mmap
import os
import random
import shutil
import struct
import uuid
from pathlib import Path

from harness import UNSTEADY

BLACK, RED, GREEN, BLUE = 0xff000000, 0xffff0000, 0xff00ff00, 0xff0000ff


class Trouble(ctypes.Structure):
    _fields_ = ("error", ctypes.c_int), ("steps_to_error", ctypes.c_int)


class Controls(ctypes.Structure):
    """As in unsteady.c."""
    _fields_ = (("steps_to_death", ctypes.c_int), ("memory", Trouble), ("disk", Trouble),
                ("disk_is_stuck", ctypes.c_int), ("disk_bytes", ctypes.c_longlong))


class Machine:
    def __init__(self, start_daemon, folder):
        self.start_daemon, self.folder = start_daemon, folder
        self.memory, self.disk, self.platter = folder / "run", folder / "lib", folder / "platter"
        self.options = dict(state_dir=self.memory, persist_dir=self.disk, socket=folder / "socket",
                            program=UNSTEADY)
        self.daemon = None
        (folder / "controls").write_bytes(bytes(ctypes.sizeof(Controls)))
        with open(folder / "controls", "r+b") as file:
            self.controls = Controls.from_buffer(mmap.mmap(file.fileno(), 0))
        self._boot()

    def start(self, **options):
        self.options.update(options)
        os.environ["UNSTEADY"] = str(self.folder.resolve())
        self.daemon = self.start_daemon(**self.options)
        return self.daemon.connect()

    def ctl(self, *arguments, **options):
        return self.daemon.ctl(*arguments, **options)

    def crash(self, **options):
        self.daemon.kill()
        return self.start(**options)

    def lose_power(self, rng=None, keeps_removals=False):
        """What was not synced is lost; or with `rng`, any part of it."""
        self.daemon.kill()
        shutil.rmtree(self.memory, ignore_errors=True)
        files = self._after_power_cut(rng) if (self.disk / "current").is_dir() else {}
        if keeps_removals:
            files = {name: files[name] for name in files if (self.disk / "current" / name).exists()}
        shutil.rmtree(self.disk / "current", ignore_errors=True)
        for name, data in files.items():
            (self.disk / "current").mkdir(exist_ok=True)
            (self.disk / "current" / name).write_bytes(data)
        self._boot()

    def cut_power(self, **options):
        self.lose_power()
        return self.start(**options)

    def _boot(self):
        (self.folder / "boot_id").write_text(f"{uuid.uuid4()}\n")
        shutil.rmtree(self.platter, ignore_errors=True)
        self.platter.mkdir()
        self.sync()

    def sync(self):
        """Puts the disk's files on its platter, as they are now."""
        inodes = {file.name: file.stat().st_ino for file in self.disk.glob("current/*")}
        for name, inode in inodes.items():
            (self.platter / f"{inode}.pin").unlink(missing_ok=True)
            os.link(self.disk / "current" / name, self.platter / f"{inode}.pin")
            shutil.copy(self.disk / "current" / name, self.platter / str(inode))
        (self.platter / "listing").write_text("".join(f"{n} {i}\n" for n, i in inodes.items()))

    def _after_power_cut(self, rng):
        """Each name leads to the file that it was last synced with, or to its newest."""
        listed = dict(line.split() for line in (self.platter / "listing").read_text().splitlines())
        present = {file.name: file for file in self.disk.glob("current/*")}
        files = {}
        for name in sorted({*listed, *present}):
            if rng and rng.random() < 0.5:
                path = present.get(name)
            else:
                path = self.platter / f"{listed[name]}.pin" if name in listed else None
            if path:
                synced = self.platter / str(path.stat().st_ino)
                old, new = synced.read_bytes() if synced.exists() else b"", path.read_bytes()
                files[name] = torn(old, new, rng) if rng and old != new else old
        return files

    def flip(self, path, offset, mask=0xff):
        """Damages a byte of a file, on the platter too."""
        for each in path, self.platter / str(path.stat().st_ino):
            if each.exists() and offset < each.stat().st_size:
                with open(each, "r+b") as file:
                    byte = os.pread(file.fileno(), 1, offset)[0]
                    os.pwrite(file.fileno(), bytes([byte ^ mask]), offset)

    def chunks(self, folder=None):
        return {file.name: file.stat().st_ino
                for file in Path(folder or self.memory).glob("current/pixels-*")}


def torn(old, new, rng: random.Random):
    """A file that grew has any length between, and each new sector is written or zeros."""
    new = new[:rng.choice([len(new), rng.randint(min(len(old), len(new)), len(new))])]
    return b"".join(new[at:at + 512] if rng.random() < 0.8
                    else old[at:at + 512].ljust(len(new[at:at + 512]), b"\0")
                    for at in range(0, len(new), 512))


def save(client):
    answer = client.commit("saved")
    assert answer.error == 0, answer.message


def names(client):
    return sorted(entry.name for entry in client.list())


def values(client, name):
    return next(entry.values for entry in client.list() if entry.name == name)


def noise(client, rng, name="", size=(300, 600)):
    surface = client.surface(*size, "XRGB8888", name)
    with client.locked(surface) as pixels:
        pixels.flat = struct.unpack(f"{pixels.size}I", rng.randbytes(pixels.size * 4))
    return surface


def photo(client, rng, name="photo", size=(300, 600), **properties):
    surface = noise(client, rng, name, size)
    client.create("sprite", name, surface=surface, **{"keep": "restart", **properties})
    return surface


def image(client, rng, name="photo", size=(300, 600), **properties):
    """As blitctl's: the surface is kept too, and so keeps its name."""
    surface = photo(client, rng, name, size, **properties)
    client.set(surface, keep=properties.get("keep", "restart"))
    return surface
