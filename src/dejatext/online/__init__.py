"""Search services, and the pages that they lead to. Nothing else sends a user's text anywhere."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dejatext.online.client import Limits
    from dejatext.online.errors import PageError, ServiceError, WebError
    from dejatext.online.opening import open_service, service_url
    from dejatext.online.service import Hit, Service

__all__ = [
    "Hit",
    "Limits",
    "PageError",
    "Service",
    "ServiceError",
    "WebError",
    "open_service",
    "service_url",
]


def __getattr__(name: str) -> object:
    """Every result needs `record`, and few need the HTTP client, which is slow to import."""
    for home in ("errors", "service", "opening") if name in __all__ else ():
        if found := vars(import_module(f"{__name__}.{home}")).get(name):
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
