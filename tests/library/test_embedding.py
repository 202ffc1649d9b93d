import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tasks.evidence.library import open_library
from tests.library.shelves import TODAY, ids, put, vector


class Embeddings(BaseHTTPRequestHandler):
    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        data = [
            {"object": "embedding", "index": i, "embedding": vector(text)} for i, text in enumerate(texts)
        ]
        self.send_response(200 if self.headers["Authorization"] == "Bearer sesame" else 401)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        usage = {"prompt_tokens": 1, "total_tokens": 1}
        self.wfile.write(
            json.dumps({"object": "list", "model": "bag", "data": data[::-1], "usage": usage}).encode()
        )


@pytest.fixture(autouse=True)
def sources(office):
    put(office, "travel.md", "Hotel costs are capped at $200 a night.")
    put(office, "leave.md", "Staff get twenty days of holiday.")


def test_an_endpoint_embeds_through_litellm(office, monkeypatch):
    monkeypatch.setenv("BAG_KEY", "sesame")
    with HTTPServer(("127.0.0.1", 0), Embeddings) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        office.settings(f'[library]\nembedder = "openai/bag"\napi_base = "{url}"\napi_key_env = "BAG_KEY"')
        hits = open_library(office.workspace).search("lodging", TODAY)
        server.shutdown()
    assert ids(hits) == ["travel", "leave"]


@pytest.mark.models
def test_a_local_model_finds_english_sources_for_chinese_queries(office):
    office.settings(
        '[library]\nembedder = "local/sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"'
    )
    library = open_library(office.workspace)
    assert [ids(library.search(query, TODAY))[0] for query in ("酒店住宿费用", "员工有几天假期")] == [
        "travel",
        "leave",
    ]
