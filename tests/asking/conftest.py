import json
from http.server import BaseHTTPRequestHandler

import pytest
from support import serving

from kgaug import Ask


class StandIn:
    """A server with the chat API. `reply` takes a table's text, and gives an answer, a text or a whole response."""

    def __init__(self):
        self.url, self.reply = "", None
        self.reset()

    def reset(self):
        self.requests, self.headers = [], []

    @property
    def tables(self):
        return [request["messages"][1]["content"] for request in self.requests]

    def ask(self, model="sage", **options):
        """Ask about every table, so that no test depends on what the scorers doubt."""
        return Ask(self.url, model, **{"doubt": 0, "parallel": 1} | options)

    def respond(self, request):
        reply = self.reply(request["messages"][1]["content"])
        if isinstance(reply, tuple):
            return reply
        return 200, self.completion(reply if isinstance(reply, str) else json.dumps(reply))

    @staticmethod
    def completion(text, finish_reason="stop"):
        choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
        return json.dumps({"object": "chat.completion", "choices": [choice], "usage": {"total_tokens": 100}})


@pytest.fixture(scope="module")
def running_stand_in():
    stand_in = StandIn()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            stand_in.requests.append(request)
            stand_in.headers.append(self.headers)
            status, body = stand_in.respond(request) if self.path == "/v1/chat/completions" else (404, "")
            if status is None:  # it says nothing until the client hangs up
                self.rfile.read()
                return
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(body.encode())

    with serving(Handler) as stand_in.url:
        yield stand_in


@pytest.fixture
def server(running_stand_in):
    running_stand_in.reset()
    return running_stand_in
