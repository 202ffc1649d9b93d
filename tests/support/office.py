"""A workspace on disk, and short ways to do in it what users do."""

import json
import os
import subprocess
import sys
from datetime import UTC, datetime

import yaml

from gates.approval.answers import Ruling, answer
from rule_pool.documents.drafts import read_draft
from rule_pool.workspace import Workspace
from tasks.intake.submission import Order, submit
from tasks.stages.loop import work
from tests.support.doors import note_command

PROGRAM = (sys.executable, "-P", "-m", "ruleproof")
AGENTS = """
[agents.writer]
model = "openai/writer"
family = "qwen"
api_base = "{url}"
retries = 0

[agents.reviewer]
model = "openai/reviewer"
family = "llama"
api_base = "{url}"
retries = 0

[roles.default]
writer = "writer"
reviewer = "reviewer"
"""


def rule(id, text="Keep this rule.", **entry):
    return {"id": id, "text": text, **entry}


def forbid(id, *terms, **entry):
    return rule(id, f"Never write {' or '.join(terms)}.", check=[{"forbid": list(terms)}], **entry)


class Office:
    def __init__(self, root, url=""):
        self.root, self.url = root, url
        (root / "rules").mkdir(parents=True, exist_ok=True)
        self.settings()

    @property
    def workspace(self):
        return Workspace(self.root)

    def settings(self, toml="", *, models=True):
        agents = AGENTS.format(url=self.url) if models and self.url else ""
        (self.root / "ruleproof.toml").write_text(f"{agents}\n{toml}\n")
        return self

    def rules(self, *rules):
        """Write the Markdown and the manifest for rules made by `rule` or `forbid`."""
        sections = [f"## Rule {one['id']}\n\n{one['text']}\n" for one in rules]
        (self.root / "rules/house.md").write_text("\n".join(sections))
        entries = [
            {"source": f"rules/house.md#Rule {one['id']}"} | {k: v for k, v in one.items() if k != "text"}
            for one in rules
        ]
        (self.root / "rules.yaml").write_text(yaml.safe_dump({"rules": entries}, allow_unicode=True))
        return self

    def run(self, brief="", **order):
        """Submit a job and work on it until it ends or waits, without Prefect."""
        return self.work(submit(self.workspace, Order(brief, **order)))

    def run_file(self, name, text):
        """Save a file, and run it as `run --draft` does."""
        (self.root / name).write_bytes(text.encode())
        draft = read_draft(self.root / name)
        return self.run(draft=draft.text, saved_as=draft.saved_as)

    def work(self, job):
        return work(self.workspace, job.id)

    def answer(self, job, kind="approve", reason="", *, by="cli:editor", now=None, **ruling):
        """Answer the job's open request and work on."""
        ruling = Ruling(kind, by, reason, **ruling)
        return self.work(answer(self.workspace, job.request.id, ruling, now or datetime.now(UTC)))

    def publish(self, draft, name="note", **order):
        """Approve whatever holds, until the text is out."""
        job = self.run(draft=draft, name=name, **order)
        while job.request:
            job = self.answer(job, reason="Checked." if job.request.needs_reason else "")
        assert job.state == "published", job.error
        return job

    def events(self, *kinds):
        return [logged.event for logged in self.workspace.ledger.read(*kinds)]

    def cli(self, *arguments, env=None, **options):
        """The real command, in its own process."""
        command = [*PROGRAM, *map(str, arguments)]
        environment = os.environ | (env or {})
        done = subprocess.run(
            command, cwd=self.root, env=environment, capture_output=True, text=True, timeout=300, **options
        )
        assert "Traceback (most recent call last)" not in done.stderr, done.stderr
        if done.returncode in (0, 1, 3):
            note_command(command[len(PROGRAM) :])
        return done

    def json(self, *arguments, code=0):
        """What the real command prints with --json, given that it exits with `code`."""
        done = self.cli(*arguments, "--json")
        assert done.returncode == code, done.stdout + done.stderr
        return json.loads(done.stdout)


def row(job, rule_id, contract=-1):
    return next(row for row in job.contracts[contract].contract.rules if row.rule_id == rule_id)


def stages(job):
    return [event.contract.stage for event in job.contracts]
