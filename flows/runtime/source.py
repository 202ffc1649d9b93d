"""The steps by which each run clones the workspace from git."""

from urllib.parse import urlsplit

from rule_pool.system.errors import InputError
from rule_pool.system.git import git
from rule_pool.workspace import Workspace


def pull_steps(workspace: Workspace) -> list[dict[str, dict[str, str]]]:
    url = git(workspace.root, "remote", "get-url", "origin").line
    if (parts := urlsplit(url)).scheme.startswith("http") and parts.username:
        raise InputError(
            "Prefect would store the login in origin's address.", hint="Use a credential helper."
        )
    branch = git(workspace.root, "symbolic-ref", "--short", "HEAD").line
    folder = git(workspace.root, "rev-parse", "--show-prefix").line
    clone = {"repository": url, "branch": branch, "clone_directory_name": "clone"}
    return [
        {"prefect.deployments.steps.git_clone": clone},
        {"prefect.deployments.steps.set_working_directory": {"directory": f"clone/{folder}"}},
    ]
