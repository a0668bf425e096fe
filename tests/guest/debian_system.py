"""A disk with Debian, systemd and blitd's packages. Only root can make one."""

import hashlib
import platform
import shutil

import kernels
from kernels import run
from vm import SHELL

# blitd's packages must bring everything else that they need.
BASE_PACKAGES = ["kmod", "passwd", "systemd", "udev"]
SHELL_UNIT = """[Unit]
DefaultDependencies=no
[Service]
ExecStart=/shell
[Install]
WantedBy=sysinit.target
"""


def dependencies(packages):
    """What `apt install --no-install-recommends` would fetch for these files."""
    def names(field):
        text = ",".join(run("dpkg-deb", "--field", package, field) for package in packages)
        return {entry.split()[0] for entry in text.split(",") if entry.strip()}

    return names("Depends") - names("Package")


def base_system(packages):
    """This machine's release, since the packages were built against its libraries."""
    suite = platform.freedesktop_os_release()["VERSION_CODENAME"]
    included = ",".join(sorted({*BASE_PACKAGES, *dependencies(packages)}))

    def fill(folder):
        run("mmdebstrap", "--variant=essential", f"--include={included}",
            "--dpkgopt=force-unsafe-io", "--dpkgopt=path-exclude=/usr/share/locale/*",
            "--aptopt=Acquire::Retries 3", suite, folder, kernels.mirror())

    return kernels.cached(f"{suite}-{hashlib.sha256(included.encode()).hexdigest()[:8]}", fill)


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
    run("cp", "--archive", base_system(packages), root)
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
