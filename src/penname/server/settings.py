"""What the operator chose. An unsafe choice is refused before anything listens."""

import ipaddress
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from penname.errors import SettingError


@dataclass(frozen=True, kw_only=True)
class Settings:
    host: str = "127.0.0.1"
    api_key: str | None = field(default=None, repr=False)
    admin_key: str | None = field(default=None, repr=False)
    allowed_hosts: Sequence[str] = ()
    allowed_origins: Sequence[str] = ()
    open_styles: Sequence[str] = ()  # names; any client may use these without guards
    queue_size: int = 64  # requests held at once, waiting or being written
    batch_size: int = 16  # texts in a batch
    priming: bool | None = None  # True: with the sample's own passages, even if there is a key

    def __post_init__(self) -> None:
        self._check_keys()
        for host in self.allowed_hosts:
            if not re.fullmatch(r"\*|[\w.-]+", host):
                raise SettingError(
                    f"Cannot allow the host {host!r}. Give a name alone, like write.example.org."
                )
        for origin in self.allowed_origins:
            if not re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[^/\sA-Z]+", origin):
                raise SettingError(
                    f"Cannot allow the origin {origin!r}. Write it like https://example.org, with no path."
                )
        if min(self.queue_size, self.batch_size) < 1:
            raise SettingError("--queue-size and --batch-size cannot be under 1. Pass 1 or more.")

    @property
    def keyed(self) -> bool:
        return bool(self.api_key or self.admin_key)

    def _check_keys(self) -> None:
        for option, key in (("--api-key", self.api_key), ("--admin-key", self.admin_key)):
            if key is not None and not re.fullmatch(r"[!-~]+", key):
                raise SettingError(
                    f"Cannot use that {option}. Use ASCII letters, digits and signs, no spaces."
                )
        if self.api_key and self.api_key == self.admin_key:
            raise SettingError("--admin-key is the same as --api-key, so it would guard nothing. Change one.")
        if not self.api_key and not is_loopback(self.host):
            raise SettingError(
                f"Cannot listen on {self.host!r} without a key: other machines could use the server. "
                "Pass --api-key, or leave --host out."
            )
        if not self.api_key and "*" in (*self.allowed_hosts, *self.allowed_origins):
            raise SettingError(
                "Cannot allow every host or origin without a key: any web page could use the server. "
                "Pass --api-key, or name them."
            )


def address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    """The IP address that `host` spells out, or None for a name."""
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    ip = address(host)
    return ip.is_loopback if ip else host.lower() == "localhost"
