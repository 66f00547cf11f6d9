import socket
from types import SimpleNamespace

import psutil
import pytest

from twocoin.hosting.sockets import find_base_url


@pytest.mark.parametrize("other", ["bridge100", "lxcbr0", "vboxnet0", "docker0", "unheard0"])
@pytest.mark.parametrize("wifi", ["en0", "wlp3s0"])
def test_the_room_is_given_the_wifi_address(monkeypatch, wifi, other):
    addresses = {"lo": "127.0.0.1", other: "10.0.3.1", wifi: "192.168.178.20"}
    entries = {
        name: [SimpleNamespace(family=socket.AF_INET, address=address)]
        for name, address in addresses.items()
    }
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    states = dict.fromkeys(addresses, SimpleNamespace(isup=True))
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)

    assert find_base_url("0.0.0.0", 8000) == "http://192.168.178.20:8000"
