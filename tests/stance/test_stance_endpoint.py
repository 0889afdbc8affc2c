import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from yeoron.corpus import read_table
from yeoron.stance import STANCE, assess
from yeoron.stance.endpoint import parse


class Chat(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((self.path, dict(self.headers), body))
        status, content = self.server.answer(body)
        reply = {"choices": [{"message": {"content": content}}]} if content else {}
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


def by_mark(body):
    post = body["messages"][-1]["content"]
    return 200, "Favor." if "바람개비" in post else "반대" if "돌멩이" in post else "none"


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Chat) as running:
        running.seen, running.answer = [], by_mark
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def ask(cli, server, tmp_path, comments):
    comments([0.4]).drop("stance").write_csv(tmp_path / "posts.csv")
    url = f"http://127.0.0.1:{server.server_port}"
    options = ("--target", "공원", "-n", 30, "--endpoint", url, "--model", "tiny", "--parallel", 1)
    return lambda: cli("label", tmp_path / "posts.csv", *options, "-o", tmp_path / "s.csv")


def test_goes_on_where_it_stopped_and_marks_the_labels(ask, server, tmp_path):
    server.answer = lambda body: by_mark(body) if len(server.seen) <= 12 else (401, None)
    stopped = ask()
    assert stopped.code == 2
    assert "YEORON_API_KEY" in stopped.err
    assert not (tmp_path / "s.csv").exists()

    server.seen, server.answer = [], by_mark
    assert ask().code == 0
    assert len(server.seen) == 18
    assert server.seen[0][0] == "/v1/chat/completions"
    assert {path.name for path in tmp_path.iterdir()} == {"posts.csv", "s.csv"}
    sample = read_table(tmp_path / "s.csv")
    assert (sample["stance"] == "favor").to_list() == sample["text"].str.contains(
        "바람개비"
    ).to_list()
    found = assess(tmp_path / "posts.csv", target="공원", labels=tmp_path / "s.csv").stance
    assert (found.basis, found.labelled_by) == ("sample", ("tiny",))


def test_an_answer_that_is_no_label_is_left_empty(ask, server, tmp_path):
    server.answer = lambda body: (
        (200, "favor or none") if by_mark(body)[1] == "none" else by_mark(body)
    )
    assert "left empty" in ask().err
    sample = read_table(tmp_path / "s.csv")
    assert set(sample["stance"].fill_null("")) == {"favor", "against", ""}


@pytest.mark.parametrize(
    ("answer", "told"),
    [((200, "Hello!"), "never answered"), ((200, None), "not a chat"), ((307, None), "307")],
)
def test_a_server_that_gives_no_labels_writes_nothing(ask, server, tmp_path, answer, told):
    server.answer = lambda body: answer
    result = ask()
    assert (result.code, told in result.err) == (2, True)
    assert not (tmp_path / "s.csv").exists()
    assert {path for path, *_ in server.seen} == {"/v1/chat/completions"}


def test_settings_that_a_model_refuses_are_dropped(ask, server):
    server.answer = lambda body: (400, None) if "temperature" in body else by_mark(body)
    assert ask().code == 0


def test_another_services_key_is_not_sent(ask, server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, "made-up-secret")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: made-up-secret")
    monkeypatch.setenv("YEORON_API_KEY", "ours")
    assert ask().code == 0
    assert "made-up-secret" not in str(server.seen)
    assert "Bearer ours" in server.seen[0][1].values()


@pytest.mark.parametrize(
    ("reply", "stance"),
    [
        ("**Against**\nThe writer is angry.", "against"),
        ('```json\n{\n"stance": "favor"\n}\n```', "favor"),
        ("<think>favor? no</think>\nStance: none", "none"),
        ("<think>\nfavor", None),
        ("not in favor", None),
        ("A", None),
    ],
)
def test_parses_only_plain_answers(reply, stance):
    assert parse(reply, STANCE) == stance
