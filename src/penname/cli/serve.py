"""`penname serve`."""

from penname.cli import options
from penname.server.settings import Settings
from penname.support.terminal import notice


@options.grouped()
def serve(*, settings: Settings, model: options.Model) -> None:
    """Serve every saved style over OpenAI's API, with a playground.

    \b
    penname serve
    penname serve --host 0.0.0.0 --api-key "$KEY" --admin-key "$ADMIN_KEY"
    """
    from penname.server.running import listen, make_server, url_of

    listen(settings.host, settings.port).close()  # a port in use is refused before the model is loaded
    notice("Loading the model...")
    writer = model.open()
    server = make_server(writer, settings)
    if settings.api_key and not settings.admin_key:
        notice("There is no --admin-key, so no client can add, change, download or delete styles.")
    with listen(settings.host, settings.port) as listener:
        notice(f"Serving {writer.model}. Playground: {url_of(listener)}  API: {url_of(listener)}/v1")
        server.run([listener])
