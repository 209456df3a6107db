"""This computer's address on the local network."""

from ipaddress import IPv4Address

import ifaddr

_VIRTUAL = ("br-", "bridge", "docker", "tailscale", "tun", "utun", "vbox", "virbr", "vmnet", "wg")


def local_address() -> str | None:
    """The address that phones are likeliest to reach: a real adapter's, on a private network."""
    found = [
        (adapter.name.startswith(_VIRTUAL), IPv4Address(ip.ip))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if ip.is_IPv4
    ]
    usable = [
        (virtual, not address.is_private, str(address))
        for virtual, address in found
        if not (address.is_loopback or address.is_link_local)
    ]
    return min(usable, key=lambda option: option[:2])[2] if usable else None
