"""Block Kit's documented limits, as the loopback Slack enforces them."""

import json
import re


class SlackRefusal(Exception):
    """Answered as `ok: false` with this error."""


def need(condition, error="invalid_blocks"):
    if not condition:
        raise SlackRefusal(error)


def _text(text, limit, kinds=("plain_text", "mrkdwn")):
    need(text["type"] in kinds and 0 < len(text["text"].encode("utf-16-le")) // 2 <= limit)


def _element(element):
    need(len(element["action_id"]) <= 255)
    match element["type"]:
        case "button":
            _text(element["text"], 75, ["plain_text"])
            need(len(element["value"]) <= 2000 and element.get("style") in (None, "primary", "danger"))
        case "plain_text_input":
            need(len(element.get("initial_value", "")) <= 3000)
        case "static_select":
            need(1 <= len(element["options"]) <= 100)
            for option in element["options"]:
                _text(option["text"], 75, ["plain_text"])
                need(len(option["value"]) <= 150)
        case _:
            need(False)


def check_blocks(blocks, most=50):
    ids = [block["block_id"] for block in blocks if "block_id" in block]
    need(len(blocks) <= most and len(set(ids)) == len(ids) and all(len(one) <= 255 for one in ids))
    need(len(json.dumps(blocks, ensure_ascii=False)) <= 13_200, "msg_blocks_too_long")
    for block in blocks:
        match block["type"]:
            case "header":
                _text(block["text"], 150, ["plain_text"])
            case "section":
                _text(block["text"], 3000)
                need(1 <= len(block.get("fields", [None])) <= 10)
                for field in block.get("fields", ()):
                    _text(field, 2000)
            case "context":
                need(1 <= len(block["elements"]) <= 10)
                for element in block["elements"]:
                    _text(element, 3000)
            case "actions":
                need(1 <= len({e["action_id"] for e in block["elements"]}) == len(block["elements"]) <= 25)
                for element in block["elements"]:
                    _element(element)
            case "input":
                _text(block["label"], 2000, ["plain_text"])
                _element(block["element"])
            case _:
                need(False)


def check_view(view):
    check_blocks(view["blocks"], most=100)
    for name in ("title", "submit", "close"):
        _text(view[name], 24, ["plain_text"])
    need(view["type"] == "modal" and len(view["private_metadata"]) <= 3000, "invalid_arguments")


def texts(value):
    """Every text object in a message, a block or a dialog."""
    if isinstance(value, dict) and value.get("type") in ("plain_text", "mrkdwn"):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from texts(part)


def live_markup(message):
    """What Slack would turn into a mention or a link."""
    found = re.findall(r"<[^>]*>?", message["text"])
    for text in texts(message.get("blocks", [])):
        loose = text["type"] == "mrkdwn" and not text.get("verbatim")
        found += re.findall(r"<[^>]*>?|@\w+|https?://\S+" if loose else r"<[^>]*>?", text["text"])
    return found
