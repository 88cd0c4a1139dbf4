"""Which URLs may be asked for, and at which network addresses."""

import socket
from collections.abc import Callable, Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urljoin

from urllib3.util import Url, parse_url

from dejatext.online.errors import WebError

Resolver = Callable[[str, int], Sequence[str]]
"""From a host and port to IP addresses. It raises `OSError` if there are none."""

_PORTS = {"http": 80, "https": 443}
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Older releases of Python take parts of these for global.
_SPECIAL = [ip_network(each) for each in ("192.0.0.0/24", "192.88.99.0/24", "3fff::/20")]


def resolve(host: str, port: int) -> list[str]:
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(each[4][0]) for each in found))


def web_url(text: str, base: Url | None = None) -> Url:
    """A normalised http or https URL, without credentials and fragment."""
    try:
        url = parse_url(urljoin(base.url, text.strip()) if base else text.strip())
    except ValueError:
        raise WebError("An address is malformed, and was not followed.") from None
    url = url._replace(auth=None, fragment=None)
    if url.scheme not in _PORTS or not url.host or url.port == 0:
        raise WebError(f"{url} is not an http or https address, and was not followed.")
    return url


def endpoint(url: Url) -> tuple[str, int]:
    """The host, without the brackets of IPv6, and the port."""
    return (url.host or "").strip("[]"), url.port or _PORTS[url.scheme or "http"]


def is_public(address: str) -> bool:
    """Whether an IP address is on the open Internet, also by any IPv4 address inside it."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        nat64 = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        if inner := ip.ipv4_mapped or ip.sixtofour or nat64:
            return is_public(str(inner))
        if ip not in _GLOBAL_UNICAST:
            return False
    return ip.is_global and not ip.is_multicast and not any(ip in each for each in _SPECIAL)


class AddressGuard:
    """Lets through public addresses, and the one host and port that the user named."""

    def __init__(self, named: Url, resolver: Resolver) -> None:
        self._named = endpoint(named)
        self._resolver = resolver

    def is_named(self, url: Url) -> bool:
        return endpoint(url) == self._named

    def addresses(self, url: Url) -> Sequence[str]:
        """Where to connect, or nothing if the name is unknown.

        Callers use these very addresses: a second look-up could give others.
        """
        host, port = endpoint(url)
        try:
            found: Sequence[str] = [str(ip_address(host))]
        except ValueError:
            try:
                found = self._resolver(host, port)
            except (OSError, UnicodeError):
                return []
        if not self.is_named(url) and not all(map(is_public, found)):
            raise WebError(f"{url.netloc} is a private or local address, and was not followed.")
        return found
