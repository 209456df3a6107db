"""`credence organiser`: invite an organiser, or let one back in."""

import click

from credence.cli.database import start_django
from credence.cli.serve import last_address


@click.command()
@click.argument("email")
@click.option("--api-token", is_flag=True, help="Print the account's API token instead.")
def organiser(email: str, api_token: bool) -> None:
    """Print a one-time sign-in link. It makes the organiser's account if there is none."""
    start_django()
    from django.conf import settings

    from elections.errors import Refused
    from elections.organisers import accounts

    try:
        account = accounts.invite(email)
    except Refused as error:
        raise click.BadParameter(str(error), param_hint="EMAIL") from None
    if not account.is_active:
        raise click.ClickException(f"{account.email} is deactivated. An operator can undo that.")
    if api_token:
        click.echo(accounts.api_token(account))
    else:
        click.echo(f"{account.email} can use this link once, within 3 days:", err=True)
        click.echo((settings.PUBLIC_URL or last_address()) + accounts.sign_in_path(account))
