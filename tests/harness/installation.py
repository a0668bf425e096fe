"""A copy of the build under test, installed into a folder."""

import os
import subprocess

from harness import BUILD

# A program that links a sanitized library must be sanitized itself.
CFLAGS = "-Wall -Werror -fsanitize=address,undefined"


def install(root):
    """Returns the environment in which a user's shell and compiler find it."""
    subprocess.run(["meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", root],
                   check=True, stdout=subprocess.DEVNULL)
    [description] = root.rglob("blitd.pc")
    [programs] = root.glob("**/bin")
    return {
        **os.environ, "PATH": f"{programs}:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": str(description.parent), "PKG_CONFIG_SYSROOT_DIR": str(root),
        "LD_LIBRARY_PATH": str(description.parents[1]),
    }
