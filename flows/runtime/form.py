"""Keeping the run form's list of task types the same as the workspace's."""

from prefect.client.orchestration import SyncPrefectClient

from flows.runtime.reconciler import DEPLOYMENT
from gates.decision.pool import known_task_types
from rule_pool.rules.manifest import MANIFEST_FILE
from rule_pool.settings import SETTINGS_FILE
from rule_pool.workspace import Workspace

_KNOWN = " Known here: "


class Form:
    def __init__(self, workspace: Workspace, client: SyncPrefectClient) -> None:
        self._workspace, self._client = workspace, client
        self._saved: list[int] = []

    def refresh(self) -> None:
        """It reads the rules only after a file that names task types has been saved."""
        saved = [(self._workspace.root / name).stat().st_mtime_ns for name in (SETTINGS_FILE, MANIFEST_FILE)]
        if saved == self._saved:
            return
        deployment = self._client.read_deployment_by_name(DEPLOYMENT)
        schema = deployment.parameter_openapi_schema or {}
        field = schema["properties"]["task_type"]
        field["description"] = field["description"].partition(_KNOWN)[0]
        if known := known_task_types(self._workspace.reloaded()):
            field["description"] += f"{_KNOWN}{', '.join(known)}."
        update = {"parameter_openapi_schema": schema}
        self._client.request("PATCH", "/deployments/{id}", json=update, path_params={"id": deployment.id})
        self._saved = saved
