"""`penname serve`."""

from typing import Annotated

import typer

from penname.cli import options
from penname.support.terminal import notice


@options.grouped()
def serve(
    host: Annotated[
        str, typer.Option(help="The address to listen on. Any but loopback needs --api-key.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(help="0 takes any free port.")] = 8000,
    api_key: Annotated[
        str | None,
        typer.Option(envvar="PENNAME_SERVER_KEY", show_envvar=True, help="The key that clients must send."),
    ] = None,
    admin_key: Annotated[
        str | None,
        typer.Option(
            envvar="PENNAME_SERVER_ADMIN_KEY",
            show_envvar=True,
            help="The key to add, change, download and delete styles.",
        ),
    ] = None,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Also answer to this name, as behind a proxy.")
    ] = None,
    allow_origin: Annotated[
        list[str] | None, typer.Option(metavar="URL", help="Let this origin's web pages call the server.")
    ] = None,
    open_style: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            envvar="PENNAME_OPEN_STYLES",
            show_envvar=True,
            help="Let any client use this style with injection, scaling or logit_bias, which can reveal "
            "its sample.",
        ),
    ] = None,
    queue_size: Annotated[int, typer.Option(help="The most requests held at once; others get 429.")] = 64,
    batch_size: Annotated[int, typer.Option(help="The most texts in one batch.")] = 16,
    priming: Annotated[
        bool | None,
        typer.Option(
            help="Show the model passages of the sample itself, which a client may then ask about; or none "
            "at all. [default: with a key or a URL, model-written ones; else the sample's]",
            show_default=False,
        ),
    ] = None,
    *,
    model: options.Model,
) -> None:
    """Serve every saved style over OpenAI's API, with a playground.

    \b
    penname serve
    penname serve --host 0.0.0.0 --api-key "$KEY" --admin-key "$ADMIN_KEY"
    """
    from penname.server.settings import Settings

    # Everything that can be refused is, before the model takes seconds to load.
    settings = Settings(
        host=host,
        api_key=api_key,
        admin_key=admin_key,
        allowed_hosts=allow_host or (),
        allowed_origins=allow_origin or (),
        open_styles=[name.strip() for names in open_style or () for name in names.split(",")],
        queue_size=queue_size,
        batch_size=batch_size,
        priming=priming,
    )
    from penname.server.running import listen, make_server, url_of

    listen(host, port).close()
    notice("Loading the model...")
    writer = model.open()
    server = make_server(writer, settings)
    if api_key and not admin_key:
        notice("There is no --admin-key, so no client can add, change, download or delete styles.")
    with listen(host, port) as listener:
        notice(f"Serving {writer.model}. Playground: {url_of(listener)}  API: {url_of(listener)}/v1")
        server.run([listener])
