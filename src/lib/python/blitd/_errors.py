"""What the package raises, besides TypeError and ValueError for a bad argument."""

from typing import Iterable


class Error(Exception):
    """The base of blitd's exceptions."""


class Refused(Error):
    """The daemon refused a transaction or a query. Nothing changed, and the connection lives."""
    message: str
    """The cause and the fix."""
    code: str
    """An entry of the protocol's `error`, such as "limit"."""
    request: str
    field: str
    where: str
    """The program's file and line. This and the two above may be empty."""

    def __init__(self, message: str, code: str = "", request: str = "", field: str = "",
                 where: str = "") -> None:
        super().__init__(": ".join(filter(None, (where, message))))
        self.message = message
        self.code = code
        self.request = request
        self.field = field
        self.where = where


class NotFound(Refused, LookupError):
    """A refusal because a name, handle or output stands for nothing."""


class NotSaved(Error):
    """A transaction is on screen, but the daemon could not write it to its state folder."""


class Disconnected(Error, ConnectionError):
    """There is no daemon to connect to, or it has gone."""


class ProtocolError(Error):
    """The connection ended for a cause that connecting again would not mend."""


def hint(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """The end of a message about a word that is none of `choices`."""
    import difflib  # only mistakes pay for it
    choices = list(choices)
    guesses = difflib.get_close_matches(word, choices, 1)
    return f"did you mean {guesses[0]!r}?" if guesses else otherwise or f"use {', '.join(choices)}"
