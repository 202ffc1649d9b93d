from pathlib import Path

import pytest
import yaml

from gates.slack import diagnose
from tests.support.slack import CHANNEL, EDITOR


def faults(office):
    return [message for ok, message in diagnose(office.workspace) if not ok]


def test_the_manifests_scopes_are_enough_and_nothing_is_posted(office, slack):
    manifest = yaml.safe_load((Path(__file__).parents[2] / "docs/slack-app-manifest.yaml").read_text())
    slack.scopes = set(manifest["oauth_config"]["scopes"]["bot"])
    assert [ok for ok, _ in diagnose(office.workspace)] == [True] * 5 and not slack.messages


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("SLACK_BOT_TOKEN", "", "is not set"),
        ("SLACK_APP_TOKEN", "", "is not set"),
        ("SLACK_BOT_TOKEN", "xoxb-another", "invalid_auth"),
        ("SLACK_APP_TOKEN", "xapp-another", "invalid_auth"),
        ("SLACK_BOT_TOKEN", "“xoxb-loopback”", "is not a token"),
    ],
)
def test_a_bad_token_is_named_and_never_shown(office, slack, monkeypatch, name, value, said):
    monkeypatch.setenv(name, value)
    (fault,) = faults(office)
    assert name in fault and said in fault and "xoxb-l" not in fault and "another" not in fault


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (CHANNEL, "#approvals", "the channel's id"),
        (f'"slack:{EDITOR}", ', "", "nobody may answer"),
        (EDITOR, "@ursula", "no member id"),
    ],
)
def test_a_wrong_setting_is_explained(office, slack, old, new, said):
    office.settings(slack.settings().replace(old, new), models=False)
    (fault,) = faults(office)
    assert said in fault


def test_a_missing_scope_and_an_outage_are_found(office, slack):
    slack.scopes.remove("files:write")
    assert "lacks files:write" in faults(office)[0]
    slack.go_down()
    assert "cannot be reached" in faults(office)[0]
