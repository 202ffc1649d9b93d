"""The Python examples print what their comments say, and the documented fields and MCP tools exist."""

import asyncio
import re

from mcp import Client

import ruleproof
from rule_pool.workspace import Workspace
from ruleproof.mcp import build_server
from tests.manual.pages import ROOT, each_block


def run(block, capsys):
    exec(block.text, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*  # (.*)", block.text)


def table(page):
    """Each row's cells, as the names that they hold."""
    rows = re.findall(r"(?m)^\| (`.*) \|$", (ROOT / "docs" / page).read_text())
    return [[re.findall(r"`(\w+)`", cell) for cell in row.split(" | ")] for row in rows]


@each_block("python", lambda block: ".submit(" not in block.text)
def test_an_example(block, sample, capsys):
    run(block, capsys)


@each_block("python", lambda block: ".submit(" in block.text)
def test_an_example_that_runs_a_job(block, sample, prefect, capsys):
    run(block, capsys)


def test_the_records_have_the_documented_fields():
    documented = {name: set(fields) for (name,), fields in table("python.md")}
    assert documented.keys() == {"JobStatus", "Contract", "Row", "Evidence"}
    for name, fields in documented.items():
        schema = getattr(ruleproof, name).model_json_schema(mode="serialization")
        nested = {key for part in schema.get("$defs", {}).values() for key in part.get("properties", ())}
        assert schema["properties"].keys() <= fields <= schema["properties"].keys() | nested


def test_the_mcp_tools_take_the_documented_arguments(sample):
    async def listed():
        async with Client(build_server(Workspace(sample))) as client:
            return (await client.list_tools()).tools

    real = {tool.name: set(tool.input_schema["properties"]) for tool in asyncio.run(listed())}
    assert {name: set(arguments) for (name,), arguments, _ in table("mcp.md")} == real
