"""The protocol reference follows the protocol."""

import generate_docs
from harness import ROOT


def test_the_reference_is_up_to_date():
    assert (ROOT / "docs/reference/protocol.md").read_text() == generate_docs.render(), \
        "run: python3 protocol/generate_docs.py > docs/reference/protocol.md"
