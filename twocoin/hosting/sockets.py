"""Where `serve` listens, by which address others reach it, and how many connections it takes."""

import ipaddress
import resource
import socket
from contextlib import suppress

import psutil
from django.core.exceptions import ImproperlyConfigured

# These are bridges and tunnels, which phones in the room cannot reach.
_VIRTUAL_INTERFACES = (
    *("docker", "br-", "bridge", "veth", "virbr", "lxc", "lxd", "incus", "podman", "cni"),
    *("vmnet", "vmenet", "vboxnet", "vnic", "tun", "tap", "utun", "wg", "tailscale", "zt", "ppp"),
)
# These are Wi-Fi and Ethernet on Linux and macOS. They are preferred to any unknown interface.
_PHYSICAL_INTERFACES = ("wl", "en", "eth")
MAX_CONNECTIONS = 8192
# Each thread may have the database, its log, a lock and one more file open.
# The process itself needs a few more.
RESERVED_FILES = 96


def listen_on(host: str, port: int) -> socket.socket:
    """Open the socket on which clients queue, even while a web process starts or is replaced."""
    if not 0 < port < 65536:
        raise ImproperlyConfigured(f"--port must be from 1 to 65535, not {port}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    both = host == "::" and socket.has_dualstack_ipv6()
    try:
        return socket.create_server((host, port), family=family, backlog=4096, dualstack_ipv6=both)
    except (OSError, TypeError) as error:  # TypeError: a name that cannot be encoded.
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise ImproperlyConfigured(f"Cannot listen on {host}, port {port}: {cause}.") from None


def find_base_url(host: str, port: int) -> str:
    if host in ("0.0.0.0", "::"):
        host = find_lan_address()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def find_lan_address() -> str:
    states = psutil.net_if_stats()
    candidates = [
        (name, ipaddress.IPv4Address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and name in states and states[name].isup
    ]
    usable = [
        (
            name.startswith(_VIRTUAL_INTERFACES),
            not name.startswith(_PHYSICAL_INTERFACES),
            not address.is_private,
            str(address),
        )
        for name, address in candidates
        if not (address.is_loopback or address.is_link_local)
    ]
    return min(usable)[-1] if usable else "127.0.0.1"


def raise_open_file_limit() -> None:
    """Allow more than a terminal's 256 or 1,024 open files, since each connection takes one."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _cap(hard)
    if _cap(soft) < wanted:
        with suppress(ValueError, OSError):  # The kernel may have a lower limit of its own.
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def count_allowed_connections() -> int:
    files = _cap(resource.getrlimit(resource.RLIMIT_NOFILE)[0])
    return max(files - RESERVED_FILES, files // 4)


def _cap(limit: int) -> int:
    needed = MAX_CONNECTIONS + RESERVED_FILES
    return needed if limit == resource.RLIM_INFINITY else min(limit, needed)
