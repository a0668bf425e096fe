"""The NEON kernels equal plain C, under qemu-user."""

import os
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent


@pytest.mark.slow
@pytest.mark.parametrize("arch", ["aarch64", "armhf"])
def test_neon_equals_plain_c(arch):
    build = os.environ.get("BLITD_BUILD", HERE.parents[2] / "build")
    result = subprocess.run([HERE / "cross", arch, build], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "neon equals plain C" in result.stdout
