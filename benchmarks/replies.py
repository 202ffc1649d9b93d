"""Keeping each reply on disk, so that a run that is repeated or resumed pays for no call twice."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from rule_pool.ledger.events.calls import Reply
from rule_pool.settings.agents import Agent
from rule_pool.system.files import digest, read_text, write_text
from tasks.models.gateway import complete
from tasks.models.requests import Call

PATIENT = 1800
"""Seconds to wait for a reply, which a model on a small machine may need."""


@contextmanager
def remembering(folder: Path) -> Iterator[None]:
    def remembered(agent: Agent, root: Path, call: Call) -> Reply:
        path = folder / f"{digest(agent.identity, call.prompt, str(call.max_tokens))}.json"
        if not path.exists():
            write_text(path, complete(agent, root, call).model_dump_json())
        return Reply.model_validate_json(read_text(path))

    with patch("tasks.models.model.complete", remembered):
        yield
