"""The puppet behind an OpenAI-compatible server on loopback."""

import json
import os
import shutil
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from scripted.puppet import Puppet
from untold.engine.llm.model import Inputs, Request


def templates(kind=Inputs):
    """The class of each template's inputs, by its name."""
    found = {vars(kind)["template"]: kind} if "template" in vars(kind) else {}
    for subclass in kind.__subclasses__():
        found |= templates(subclass)
    return found


@contextmanager
def pass_inputs(home):
    """Overrides every prompt, as a user can, with one that sends its inputs as JSON."""
    folder = Path(home, "prompts")
    folder.mkdir(parents=True, exist_ok=True)
    for name in templates():
        blocks = f"{{% block system %}}{name}{{% endblock %}}{{% block user %}}{{{{ inputs.model_dump_json() }}}}{{% endblock %}}"
        (folder / f"{name}.jinja").write_text(blocks, encoding="utf-8")
    try:
        yield
    finally:
        shutil.rmtree(folder, ignore_errors=True)  # Servers may be nested.


@contextmanager
def served(model=None, intercept=None, home=None, pages=None, finish=None):
    """`intercept(body)` may answer first, with a status, a body and any headers. `finish(body, text)` makes the puppet's
    text an answer. `pages` answer other paths. `home` is the UNTOLD_HOME of whoever calls.
    """
    model = model or Puppet()
    seen, failures = [], []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self, body=None):
            page = (pages or {}).get(self.path)
            self.send(*((200, page(body)) if page else (404, "404 page not found")))

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if self.path != "/v1/chat/completions":
                return self.do_GET(body)
            seen.append(body | {"authorization": self.headers["Authorization"]})
            return self.send(*((intercept and intercept(body)) or (200, self.answer(body))))

        def send(self, status, answer, headers=None):
            streamed = not isinstance(answer, dict | list)
            self.send_response(status)
            self.send_header("Content-Type", "text/event-stream" if streamed else "application/json")
            for name, value in ({"retry-after-ms": "1"} if headers is None else headers).items():
                self.send_header(name, value)
            self.end_headers()
            for piece in [json.dumps(answer)] if not streamed else [answer] if isinstance(answer, str) else answer:
                self.wfile.write(piece.encode())

        def answer(self, body):
            template, given = (message["content"] for message in body["messages"])
            try:
                inputs = templates()[template].model_validate_json(given)
                reply = model.complete(Request(template, template, given, 1000, 0, body.get("seed", 0), inputs=inputs))
            except Exception as error:
                failures.append(error)
                raise
            return (finish or completion)(body, reply.text)

        def log_message(self, *_):
            pass

    with pass_inputs(home or os.environ["UNTOLD_HOME"]), ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # A client that was killed hangs up.
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", seen
        finally:
            server.shutdown()
    if failures:
        raise failures[0]


def completion(body, text, finish="stop", usage=None, **message):
    part = {"role": "assistant", "content": text, **message}
    choice = {"index": 0, "finish_reason": finish, "delta" if body.get("stream") else "message": part}
    whole = {"id": "1", "object": "chat.completion", "created": 0, "model": "puppet", "choices": [choice]}
    whole["usage"] = usage
    return f"data: {json.dumps(whole)}\n\ndata: [DONE]\n\n" if body.get("stream") else whole
