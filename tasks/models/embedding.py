"""The workspace's embedder, reached through litellm as any other model is."""

from collections.abc import Sequence

from rule_pool.errors import ServiceError
from rule_pool.library.vectors import Embedder
from rule_pool.settings.agents import Agent
from rule_pool.workspace import Workspace
from tasks.models.gateway import connection, load_litellm, with_retries


def embedder_for(workspace: Workspace) -> Embedder | None:
    """Nothing is imported or loaded until the first text is embedded."""
    library = workspace.settings.library
    if not library.embedder:
        return None
    agent = Agent(
        model=library.embedder, family="embedder", api_base=library.api_base, api_key_env=library.api_key_env
    )

    def embed(texts: Sequence[str]) -> list[list[float]]:
        litellm, arguments = load_litellm(), connection(agent, workspace.root)
        data = with_retries(agent, litellm.embedding, input=list(texts), **arguments).data
        if len(data) != len(texts):
            raise ServiceError(f"It sent {len(data)} vectors for {len(texts)} texts.", where=agent.model)
        return [item["embedding"] for item in sorted(data, key=lambda item: item["index"])]

    return Embedder(library.embedder, embed)
