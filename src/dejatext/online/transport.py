"""One request to an address that the guard has checked, within limits on size and time."""

import contextlib
import socket
import ssl
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from http.client import HTTPException
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

from urllib3 import BaseHTTPResponse
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import ConnectTimeoutError, DecodeError, HTTPError
from urllib3.util import Url, make_headers, parse_url

from dejatext.online.addresses import endpoint, is_public
from dejatext.online.errors import WebError

REDIRECTS = (301, 302, 303, 307, 308)
_CONNECT_SECONDS = 8
"""For each of a host's addresses, so that a dead one leaves time for the next."""


@dataclass(frozen=True, slots=True)
class Reply:
    url: Url
    status: int
    headers: Mapping[str, str]
    """Their names are in lower case."""
    body: bytes


def basic_authorization(credentials: str) -> str:
    """The header's value for the `user:password` of a URL."""
    user, _, password = credentials.partition(":")
    pair = f"{unquote(user)}:{unquote(password)}"
    return make_headers(basic_auth=pair, basic_auth_encoding="utf-8")["authorization"]


def exchange(
    url: Url,
    addresses: Sequence[str],
    headers: Mapping[str, str],
    *,
    named: bool,
    seconds: float,
    size: int,
) -> Reply:
    """GET `url` from the first of `addresses` that answers. Redirects are not followed."""
    host, port = endpoint(url)
    proxy = _proxy_for(url) if all(map(is_public, addresses)) else None
    if proxy and named:
        # It needs no check, and behind a proxy outside names are often unknown.
        addresses = [host]
    deadline = time.monotonic() + seconds
    problem = "its name was not found"
    for address in addresses:
        if (left := deadline - time.monotonic()) <= 0:
            break
        connection = _connection(url, (address, port), proxy, min(left, _CONNECT_SECONDS))
        try:
            with contextlib.closing(connection), _cut_off(connection, left):
                connection.timeout = left
                connection.request(
                    "GET",
                    url.request_uri,
                    headers={"Host": url.netloc or "", "Accept-Encoding": "gzip", **headers},
                    preload_content=False,
                )
                with contextlib.closing(connection.getresponse()) as response:
                    return _read(url, response, size)
        except (HTTPError, HTTPException, OSError, ValueError) as error:
            if isinstance(error, ConnectTimeoutError):  # A refused connection is one too.
                problem = getattr(error.__cause__, "strerror", None) or "no answer"
                continue
            late = time.monotonic() >= deadline
            problem = f"did not finish its reply within {seconds:g} s" if late else _explain(error)
            raise WebError(f"{url.netloc} {problem}.") from None
    way = f" through the proxy {proxy.netloc}" if proxy else ""
    raise WebError(f"{url.netloc} could not be reached{way}: {problem}.")


def _explain(error: Exception) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"has a certificate that cannot be trusted ({error.verify_message})"
    if isinstance(error, ssl.SSLError):
        return "did not set up a secure connection, and may not speak https"
    if isinstance(error, TimeoutError):
        return "did not answer in time"
    if isinstance(error, DecodeError):
        return "sent a reply whose compression is damaged"
    if str(error).startswith("Tunnel"):
        return f"was refused by the proxy ({error})"
    return "broke off its reply, or does not speak HTTP"


def _proxy_for(url: Url) -> Url | None:
    proxies = getproxies()
    given = proxies.get(url.scheme or "") or proxies.get("all")
    if not given or proxy_bypass(url.netloc or ""):
        return None
    with contextlib.suppress(ValueError):
        proxy = parse_url(given if "://" in given else f"http://{given}")
        if proxy.scheme == "http" and proxy.host:
            return proxy
    # Going round it would show the user's address to those whom the proxy hides it from.
    raise WebError(
        f"The proxy for {url.netloc} is not an http:// proxy. Set HTTPS_PROXY and HTTP_PROXY to "
        "one, or list the host in NO_PROXY."
    )


def _connection(
    url: Url, target: tuple[str, int], proxy: Url | None, seconds: float
) -> HTTPConnection:
    host, port = endpoint(proxy) if proxy else target
    connection = (
        HTTPSConnection(host, port, timeout=seconds, server_hostname=endpoint(url)[0])
        if url.scheme == "https"
        else HTTPConnection(host, port, timeout=seconds)
    )
    if proxy:
        # Only in a tunnel is it we, not the proxy, who choose the address.
        login = {"Proxy-Authorization": basic_authorization(proxy.auth)} if proxy.auth else {}
        connection.set_tunnel(*target, headers=login)
    return connection


@contextlib.contextmanager
def _cut_off(connection: HTTPConnection, seconds: float) -> Iterator[None]:
    """Connect, and hang up after `seconds`. A socket's own timeout begins anew with each byte."""
    late = threading.Event()
    held: socket.socket | None = None

    def hang_up() -> None:
        late.set()
        if sock := held or connection.sock:
            with contextlib.suppress(OSError):
                socket.socket.shutdown(sock, socket.SHUT_RDWR)

    timer = threading.Timer(seconds, hang_up)
    timer.daemon = True
    timer.start()
    try:
        connection.connect()
        held = connection.sock  # The connection forgets it while the body is still to come.
        if not late.is_set():
            yield
    finally:
        timer.cancel()
        # A body without a stated length would seem to have ended in good order.
        if late.is_set():
            raise TimeoutError


def _read(url: Url, response: BaseHTTPResponse, size: int) -> Reply:
    headers = {name.lower(): value for name, value in response.headers.itermerged()}
    body = bytearray()
    while response.status not in REDIRECTS and (chunk := response.read(1 << 16)):
        body += chunk
        if len(body) > size:
            raise WebError(f"{url.netloc} sent more than the limit of {size / 1e6:g} MB.")
    return Reply(url, response.status, headers, bytes(body))
