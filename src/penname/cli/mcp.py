"""`penname mcp`."""

from penname.cli import options


@options.grouped()
def mcp(*, model: options.Model) -> None:
    """Let an assistant write in your voices: an MCP server on stdin and stdout.

    An MCP client starts this command itself. The model is loaded when a tool first needs it.

    \b
    claude mcp add penname -- penname mcp
    """
    from penname.server.mcp import Tools

    Tools(model.open).server.run("stdio")
