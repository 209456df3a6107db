"""`credence serve`: the web server and the workers, in one terminal."""

import os
import signal
import socket

import click

from credence import paths
from credence.cli.database import start_django

DEFAULT_PORT = 8000


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), default=DEFAULT_PORT, show_default=True)
@click.option("--share", is_flag=True, help="Let phones on the same network vote.")
def serve(port: int, share: bool) -> None:
    """Start the web app and its workers. Ctrl-C stops all of it."""
    if share and not os.environ.get("CREDENCE_URL"):
        os.environ["CREDENCE_URL"] = f"http://{_network_address()}:{port}"
    try:
        listener = _listen(port, share)
    except OSError as error:
        raise click.ClickException(
            f"Cannot use port {port}: {os.strerror(error.errno or 0)}. "
            f"Choose another, as in: {paths.COMMAND} serve --port {port % 65535 + 1}"
        ) from None
    start_django()
    from credence import web_server, workers

    os.register_at_fork(after_in_child=listener.close)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with workers.running():
        server = web_server.create(listener)
        _announce(f"http://127.0.0.1:{port}", share)
        server.run()
    click.echo("Stopped.")


def last_address() -> str:
    """Where the app was last served, so that other commands print links that work."""
    path = paths.data_folder() / "address"
    return path.read_text() if path.exists() else f"http://127.0.0.1:{DEFAULT_PORT}"


def _listen(port: int, share: bool) -> socket.socket:
    if share and "://[" in os.environ["CREDENCE_URL"]:  # Voters are sent to an IPv6 address.
        return socket.create_server(("::", port), family=socket.AF_INET6, dualstack_ipv6=True)
    return socket.create_server(("0.0.0.0" if share else "127.0.0.1", port))


def _network_address() -> str:
    from credence.network import local_address

    if address := local_address():
        return address
    raise click.ClickException("This computer is on no network. Join one, or set CREDENCE_URL.")


def _announce(local: str, share: bool) -> None:
    from django.conf import settings

    from elections.organisers import accounts

    public = settings.PUBLIC_URL or local
    (paths.data_folder() / "address").write_text(public)
    # A password typed on this computer need not cross a shared network in the clear.
    own = public if public.startswith("https") else local
    click.secho(f"Credence is running at {own}/", bold=True)
    if share:
        click.echo(f"Voters on this network reach it at {public}/")
    click.echo(f"Its data is in {paths.data_folder()}")
    if os.geteuid() == 0:
        click.echo("It is running as root, which it does not need: prefer an ordinary user.")
    if path := accounts.set_up_path():
        click.echo(f"\nOpen this link to set up the first organiser:\n\n    {own}{path}\n")
    click.echo("Press Ctrl-C to stop.")
