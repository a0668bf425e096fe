import pytest

from harness.installation import install


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """The environment of a user who has installed blitd."""
    return install(tmp_path_factory.mktemp("root"))
