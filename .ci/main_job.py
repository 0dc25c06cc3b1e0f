"""Runs mem's main job in a fresh home, with any built program, as a person and Claude Code would.

The model comes from the folder that MEM_CACHE names. Without that, `mem install` downloads it.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from datetime import datetime, timedelta, timezone
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

PATIENCE_SECONDS = 120
RULE = "we use pnpm here, not npm"
FACT = "订单服务用 PostgreSQL，不用 MySQL"
# It shares no word with the fact, so only the model can find that.
QUESTION = "which database does the order service use?"
OUTCOME = "Gift cards are sold at checkout"
PASSED_ON = ("HF_ENDPOINT", "SYSTEMROOT", "TEMP", "QEMU_LD_PREFIX", "WINEPREFIX", "WINEDEBUG")


class Person:
    """Someone with an empty home, one project, and `mem`."""

    def __init__(self, program: Path, root: Path, search_path: str, wine: bool) -> None:
        self.program, self.wine = program, wine
        self.home, self.project = root / "张 三", root / "我的 shop"
        self.home.mkdir()
        self.project.mkdir()
        self.env = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
        self.env |= {
            "PATH": search_path,
            "LANG": "C.UTF-8",
            "HOME": str(self.home),
            "USERPROFILE": self.spell(self.home),
            "MEM_HOOK_DEADLINE_MS": f"{PATIENCE_SECONDS}000",
        }
        if cache := os.environ.get("MEM_CACHE"):
            self.env["MEM_CACHE"] = self.spell(Path(cache).resolve())
        if wine:
            # Wine takes this variable from its registry.
            key = r"HKCU\Volatile Environment"
            self.run(["reg", "add", key, "/f", "/v", "USERPROFILE", "/d", self.spell(self.home)])

    def spell(self, path: Path) -> str:
        """`path` as the program knows it."""
        return "Z:" + str(path).replace("/", "\\") if self.wine else str(path)

    def run(self, command: list[str], stdin: str = "") -> str:
        """What `command` has printed when its pipe closes."""
        # A file, as Wine gives every process its standard error, for messages of its own.
        with tempfile.TemporaryFile("w+", encoding="utf-8") as errors:
            done = subprocess.run(
                ["wine", *command] if self.wine else command,
                input=stdin,
                stdout=subprocess.PIPE,
                stderr=errors,
                cwd=self.project,
                env=self.env,
                encoding="utf-8",
                timeout=PATIENCE_SECONDS,
            )
            if done.returncode != 0:
                errors.seek(0)
                sys.exit(f"{command} ended with {done.returncode}:\n{done.stdout}{errors.read()}")
        return done.stdout

    def mem(self, *arguments: str) -> str:
        return self.run([str(self.program), *arguments])

    def settings(self, name: str) -> Any:
        return json.loads((self.home / name).read_text("utf-8"))

    def hook_command(self, event: str) -> list[str]:
        groups = self.settings(".claude/settings.json")["hooks"][event]
        return shlex.split(groups[0]["hooks"][0]["command"])

    def transcript(self, session: str) -> Path:
        return self.home / ".claude" / "projects" / "-shop" / f"{session}.jsonl"

    def hook(self, event: str, session: str, **fields: object) -> str:
        """The answer of the command that `mem install` registered for `event`."""
        payload = {
            "hook_event_name": event,
            "session_id": session,
            "cwd": self.spell(self.project),
            "transcript_path": self.spell(self.transcript(session)),
        }
        answer = self.run(self.hook_command(event), json.dumps(payload | fields))
        return json.dumps(json.loads(answer or "{}"), ensure_ascii=False)

    def converse(self, session: str, prompt: str, reply: str) -> None:
        """Writes the transcript of one turn, in which a file is edited."""
        file = {"file_path": self.spell(self.project / "src" / "gift.js")}
        turn = [
            ("user", prompt),
            ("assistant", [{"type": "tool_use", "id": "1", "name": "Edit", "input": file}]),
            ("user", [{"type": "tool_result", "tool_use_id": "1", "content": "ok"}]),
            ("assistant", [{"type": "text", "text": reply}]),
        ]
        start = datetime.now(timezone.utc)
        lines = [
            {
                "type": role,
                "uuid": f"{session}-{number}",
                "timestamp": (start + timedelta(milliseconds=number)).isoformat(),
                "sessionId": session,
                "cwd": self.spell(self.project),
                "entrypoint": "cli",
                "message": {"role": role, "content": content},
            }
            for number, (role, content) in enumerate(turn)
        ]
        self.transcript(session).parent.mkdir(parents=True, exist_ok=True)
        self.transcript(session).write_text("".join(json.dumps(it) + "\n" for it in lines), "utf-8")


class Reviewer(BaseHTTPRequestHandler):
    """A chat endpoint that keeps the worker waiting until it is told to answer."""

    may_answer = threading.Event()

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        self.may_answer.wait()
        review = {"tasks": [{"task": "Gift cards", "outcome": OUTCOME}], "left": [], "memories": []}
        body = json.dumps({"choices": [{"message": {"content": json.dumps(review)}}]}).encode()
        self.send_response(200)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *arguments: object) -> None:
        pass


def expect(step: str, output: str, wanted: str) -> None:
    if wanted not in output:
        sys.exit(f"{step}: there is no {wanted!r} in:\n{output}")
    print(f"ok  {step}", flush=True)


def await_output(step: str, ask: Callable[[], str], wanted: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while wanted not in (output := ask()) and time.monotonic() < deadline:
        time.sleep(2)
    expect(step, output, wanted)


def install(person: Person) -> None:
    person.mem("install", "--client", "claude-code", "--history")
    program = person.hook_command("SessionStart")[0]
    with open(program.removeprefix("Z:") if person.wine else program, "rb") as file:
        if file.read(2) == b"#!":
            sys.exit(f"hooks run the script {program}")
    print(f"ok  install: hooks run {program}")


def remember_and_recall(person: Person) -> None:
    saved = person.hook("UserPromptSubmit", "first", prompt=f"Remember: {RULE}")
    expect("a hook saves", saved, "pnpm")
    expect("the briefing", person.hook("SessionStart", "second", source="startup"), "pnpm")
    person.mem("add", FACT)
    expect("recall by meaning", person.hook("UserPromptSubmit", "second", prompt=QUESTION), FACT)


def guard(person: Person) -> None:
    person.mem("add", "Never edit generated code", "--forbids", "Edit(gen/**)")
    file = person.spell(person.project / "gen" / "api.ts")
    quoted = shlex.quote(file.replace("\\", "/"))
    calls = {
        "a forbidden program": ("Bash", {"command": "npm install zod"}),
        "an edit": ("Edit", {"file_path": file, "old_string": "a", "new_string": "b"}),
        "a command that names an absolute path": ("Bash", {"command": f"rm {quoted}"}),
    }
    for what, (tool, arguments) in calls.items():
        answer = person.hook("PreToolUse", what, tool_name=tool, tool_input=arguments)
        expect(f"the guard pauses {what}", answer, '"deny"')


def work_in_the_background(person: Person) -> None:
    server = HTTPServer(("127.0.0.1", 0), Reviewer)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    summary = f"provider = 'endpoint'\nendpoint = 'http://127.0.0.1:{server.server_port}/'"
    settings = f"[history]\nenabled = true\n[summary]\n{summary}\ntimeout = 600\n"
    (person.home / ".mem" / "config.toml").write_text(settings, "utf-8")
    person.converse("third", "Add gift cards", "The voucher ledger rounds half to even.")
    # If the worker held the hook's pipes, this would wait for the reviewer, who waits for this.
    person.hook("SessionEnd", "third", reason="other")
    Reviewer.may_answer.set()
    await_output("the worker outlives its hook", lambda: person.mem("list", "--json"), OUTCOME)
    search = ("history", "search", "voucher ledger")
    await_output("the history", lambda: person.mem(*search), "half to even")
    # This waits for the worker, so the folder can then be removed.
    person.mem("scan")


def serve(person: Person) -> None:
    entry = person.settings(".claude.json")["mcpServers"]["mem"]
    client = {"name": "claude-code", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    recall = {"name": "recall", "arguments": {"query": QUESTION}}
    messages: list[dict[str, object]] = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": recall},
    ]
    lines = "".join(json.dumps({"jsonrpc": "2.0"} | message) + "\n" for message in messages)
    expect("MCP", person.run([entry["command"], *entry["args"]], lines), FACT)


def check_and_uninstall(person: Person) -> None:
    expect("status", person.mem("status"), "claude-code")
    person.mem("uninstall")
    settings = person.home / ".claude" / "settings.json"
    if settings.exists() and "hooks" in settings.read_text("utf-8"):
        sys.exit("uninstall left hooks behind")
    expect("uninstall keeps the memories", person.mem("list"), "pnpm")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--path", default=os.defpath, help="the person's PATH, without Rust")
    parser.add_argument("--wine", action="store_true", help="run it in the prefix WINEPREFIX")
    given = parser.parse_args()
    if cargo := shutil.which("cargo", path=given.path):
        sys.exit(f"{cargo} is on the PATH; give --path one without Rust")
    if given.wine and "WINEPREFIX" not in os.environ:
        sys.exit("set WINEPREFIX to a prefix whose user profile may be changed")
    with tempfile.TemporaryDirectory() as root:
        person = Person(given.program.absolute(), Path(root).resolve(), given.path, given.wine)
        install(person)
        remember_and_recall(person)
        guard(person)
        work_in_the_background(person)
        serve(person)
        check_and_uninstall(person)


if __name__ == "__main__":
    main()
