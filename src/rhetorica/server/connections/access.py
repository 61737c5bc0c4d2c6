"""The token that a server asks for, and how it gets to the user's browser."""

import hmac
import html
import os
import re
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from starlette.requests import Request

from rhetorica.errors import UsageError

VARIABLE = "RHETORICA_TOKEN"
_USABLE = re.compile(r"[A-Za-z0-9._~-]{16,}")


class Token:
    """A request has it in its address or in the header Authorization.

    A browser can add neither when it reloads the page or fetches a script, so those go by a cookie.
    But it sends a cookie to every port of the host, where another user may be listening. So the
    cookie does not give the token away, and opens only the page's files, which hold no data.
    """

    def __init__(self, secret: str, is_fixed: bool = False) -> None:
        self.secret, self.is_fixed = secret, is_fixed
        self._pass = hmac.new(secret.encode(), b"the page's files", "sha256").hexdigest()

    @classmethod
    def fixed(cls) -> "Token | None":
        """Not from an option, since every account can see a command line."""
        if (secret := os.environ.get(VARIABLE)) is None:
            return None
        if not _USABLE.fullmatch(secret):
            raise UsageError(
                f"{VARIABLE} must be 16 or more letters, digits, hyphens or underscores. "
                "Change it, or unset it to get a random token."
            )
        return cls(secret, is_fixed=True)

    @classmethod
    def random(cls) -> "Token":
        return cls(secrets.token_hex(24))

    def is_in(self, request: Request) -> bool:
        in_header = request.headers.get("authorization", "").partition(" ")[2]
        in_address = request.query_params.get("token", "")
        return _is_same(in_header, self.secret) or _is_same(in_address, self.secret)

    def has_pass(self, request: Request) -> bool:
        return _is_same(request.cookies.get(_cookie_name(request), ""), self._pass)

    def cookie(self, request: Request) -> str:
        return f"{_cookie_name(request)}={self._pass}; Path=/; HttpOnly; SameSite=Lax"

    def address(self, url: str) -> str:
        return f"{url}?token={self.secret}"

    def address_to_print(self, url: str) -> str:
        """A fixed token outlasts the server, and must not get into a log."""
        return f"{url}?token=${VARIABLE}" if self.is_fixed else self.address(url)


@contextmanager
def page_leading_to(address: str) -> Iterator[str]:
    """The URL of a file that only this user can read. A browser's command line is no secret."""
    with tempfile.TemporaryDirectory(prefix="rhetorica-", ignore_cleanup_errors=True) as folder:
        target, page = html.escape(address), Path(folder, "open.html")
        page.write_text(
            f'<!doctype html><meta http-equiv="refresh" content="0;url={target}">'
            f'<title>Rhetorica</title><a href="{target}">Open Rhetorica</a>\n',
            "utf-8",
        )
        yield page.as_uri()


def _is_same(given: str, wanted: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), wanted.encode())


def _cookie_name(request: Request) -> str:
    """One for each port, so that two servers can be open in one browser."""
    return "rhetorica-" + re.sub(r"\W", "-", request.headers.get("host", ""), flags=re.ASCII)
