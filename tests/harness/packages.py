"""The Debian packages that scripts/build-packages has made."""

from pathlib import Path

FOLDER = Path(__file__).resolve().parents[2] / "build-packages"


def debs():
    """Each package's file, by its name."""
    found = {path.name.split("_")[0]: path for path in FOLDER.glob("*.deb")}
    assert found, f"{FOLDER} has no packages; run scripts/build-packages"
    return found
