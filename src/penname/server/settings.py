"""What the operator chose. An unsafe choice is refused before anything listens."""

import ipaddress
import re
from dataclasses import dataclass

from penname.errors import SettingError
from penname.support.options import option


@dataclass(frozen=True, kw_only=True, repr=False)  # a repr would show the keys
class Settings:
    host: str = option("127.0.0.1", "The address to listen on. Any but loopback needs --api-key.")
    port: int = option(8000, "0 takes any free port.")
    api_key: str | None = option(None, "The key that clients must send.", envvar="PENNAME_SERVER_KEY")
    admin_key: str | None = option(
        None, "The key to add, change, download and delete styles.", envvar="PENNAME_SERVER_ADMIN_KEY"
    )
    allowed_hosts: list[str] = option(
        list, "Also answer to this name, as behind a proxy.", flags=("--allow-host",), metavar="NAME"
    )
    allowed_origins: list[str] = option(
        list, "Let this origin's web pages call the server.", flags=("--allow-origin",), metavar="URL"
    )
    open_styles: list[str] = option(
        list,
        "Let any client use this style with injection, scaling or logit_bias, which can reveal its sample.",
        flags=("--open-style",),
        metavar="NAME",
        envvar="PENNAME_OPEN_STYLES",
    )
    queue_size: int = option(64, "The most requests held at once; others get 429.")
    batch_size: int = option(16, "The most texts in one batch.")
    priming: bool | None = option(
        None,
        "Show the model passages of the sample itself, which a client may then ask about; or none at all. "
        "[default: with a key or a URL, model-written ones; else the sample's]",
    )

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

    def is_open(self, style: str) -> bool:
        return any(style == name.strip() for names in self.open_styles for name in names.split(","))

    def _check_keys(self) -> None:
        for flag, key in (("--api-key", self.api_key), ("--admin-key", self.admin_key)):
            if key is not None and not re.fullmatch(r"[!-~]+", key):
                raise SettingError(f"Cannot use that {flag}. Use ASCII letters, digits and signs, no spaces.")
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
