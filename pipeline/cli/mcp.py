"""`mcp`: serve agents over stdio."""

from importlib.util import find_spec

from skillsift.pipeline.cli.options import Shared, takes
from skillsift.pipeline.errors import InputError


@takes("places", "sources", "offline", "use", "agent", "environment")
def mcp_command(shared: Shared) -> None:
    """Serve search, vet, check, show and rank to an agent over stdio. It can't install or waive."""
    if find_spec("mcp") is None:
        raise InputError("The MCP server needs the MCP SDK. Install skillsift with its `mcp` extra.")
    from skillsift.pipeline.mcp.server import build_server

    with shared.workspace() as workspace:
        settings = workspace.settings
    build_server(settings, shared.places or [], shared.sources or []).run("stdio")
