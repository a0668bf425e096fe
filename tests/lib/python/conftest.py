import pytest

import blitd


@pytest.fixture
def display(daemon):
    with blitd.connect(daemon.socket) as display:
        yield display
