"""A disk with Debian, systemd and blitd's packages. Only root can make one."""

import hashlib
import shutil

import kernels
from kernels import run
from vm import SHELL

BASE_PACKAGES = ",".join([
    "systemd", "udev", "kmod", "fonts-dejavu-core", "xkb-data", "libx11-data", "libdrm2",
    "libevdev2", "libfribidi0", "libgdk-pixbuf-2.0-0", "libinih1", "libinput10", "libjson-c5",
    "libpangoft2-1.0-0", "libxkbcommon0", "libxxhash0"])
SHELL_UNIT = """[Unit]
DefaultDependencies=no
[Service]
ExecStart=/shell
[Install]
WantedBy=sysinit.target
"""


def base_system():
    def fill(folder):
        run("mmdebstrap", "--variant=essential", f"--include={BASE_PACKAGES}",
            "--dpkgopt=force-unsafe-io", "--dpkgopt=path-exclude=/usr/share/locale/*",
            "bookworm", folder)

    return kernels.cached(f"debian-{hashlib.sha256(BASE_PACKAGES.encode()).hexdigest()[:8]}", fill)


def add_modules(root, kernel, modules):
    """udev loads them during the boot, so the card comes as late as on a real machine."""
    folder = root / "lib/modules" / kernel.release
    folder.mkdir(parents=True)
    for file in kernel.module_files(*modules):
        shutil.copy(file, folder)
    run("depmod", "--basedir", root, kernel.release)


def make_disk(folder, kernel, modules, packages, setup, units):
    """Installs `packages`, whose files stay in /packages, then runs `setup` and enables `units`."""
    root, disk = folder / "root", folder / "disk"
    run("cp", "--archive", base_system(), root)
    add_modules(root, kernel, modules)
    shutil.copy(SHELL, root)
    (root / "packages").mkdir()
    for package in packages:
        shutil.copy(package, root / "packages")
    units = {"shell.service": SHELL_UNIT, **units}
    for name, text in units.items():
        (root / "etc/systemd/system" / name).write_text(text)
    for line in "dpkg --install /packages/*", setup, f"systemctl enable {' '.join(units)}":
        run("chroot", root, "sh", "-ec", line)
    run("mke2fs", "-q", "-t", "ext4", "-d", root, disk, "1G")
    shutil.rmtree(root)
    return disk
