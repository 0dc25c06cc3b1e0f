"""Makes the README's pictures from real runs of Claude Code and Codex, whose model is scripted.

    MEM_CACHE=MODELS python docs/dev/picture.py MEM CLAUDE CODEX

It needs tmux, Node.js in /usr/bin and the package `rich`. The clients get a temporary home and
no account. The pictures are their screens from the prompt to the reply. Empty lines are left out,
and so is the note for the model that Codex shows with a pause.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple

from rich.cells import cell_len
from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

Json = dict[str, Any]

COLUMNS, CELL, LINE, MARGIN = 100, 8.4, 20, 16
FORBIDDEN = "npm install dayjs"


class Story(NamedTuple):
    """Each scene is a caption, a prompt and the model's last words."""

    file: str
    told: tuple[str, str, str]
    later: tuple[str, str, str]


STORIES = [
    Story(
        "session.svg",
        ("Say it once, in Claude Code", "Remember: we use pnpm here, not npm.", "Noted."),
        (
            "Later, in Codex",
            "Add dayjs to the project.",
            "This project uses pnpm, so the command is pnpm add dayjs.",
        ),
    ),
    Story(
        "session.zh-CN.svg",
        ("在 Claude Code 里说一次", "记住：这个项目用 pnpm，不要用 npm。", "好的。"),
        ("之后换到 Codex", "给项目装上 dayjs。", "这个项目用 pnpm，应该运行 pnpm add dayjs。"),
    ),
]


def claude_events(story: Story) -> list[Json]:
    usage = {"input_tokens": 100, "output_tokens": 10}
    message = {"id": "msg_1", "role": "assistant", "model": "scripted", "content": []}
    delta = {"type": "text_delta", "text": story.told[2]}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def codex_events(story: Story, request: str) -> list[Json]:
    """The model forgets the rule until mem pauses its call."""
    code = f"text(await tools.exec_command({json.dumps({'cmd': FORBIDDEN})}));"
    item: Json = {"type": "custom_tool_call", "call_id": "call_1", "name": "exec", "input": code}
    if "mem paused this call" in request:
        content = [{"type": "output_text", "text": story.later[2]}]
        item = {"type": "message", "id": "msg_1", "role": "assistant", "content": content}
    return [
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "resp_1"}},
    ]


def serve(story: Story) -> str:
    """Starts the scripted model on loopback, and returns its address."""

    class Model(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = self.rfile.read(int(self.headers["content-length"])).decode()
            is_codex = self.path.endswith("/responses")
            self.send_response(200)
            self.send_header("content-type", "text/event-stream")
            self.end_headers()
            for event in codex_events(story, request) if is_codex else claude_events(story):
                self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

        def log_message(self, format: str, *args: Any) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


class Desk:
    """A home with one project, in which each client gets a tmux server of its own."""

    def __init__(self, home: Path, api: str) -> None:
        self.project = home / "shop"
        self.project.mkdir()
        self.env = {
            "HOME": str(home),
            "CLAUDE_CODE_TMPDIR": str(home),
            "PATH": "/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "MEM_CACHE": os.environ["MEM_CACHE"],
            "MEM_HOOK_DEADLINE_MS": "60000",
            "ANTHROPIC_AUTH_TOKEN": "dummy",
            "ANTHROPIC_BASE_URL": api,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            # A closed port, so that a client reaches nothing but the scripted model.
            "HTTPS_PROXY": "http://127.0.0.1:1",
            "NO_PROXY": "127.0.0.1",
        }
        trusted = {str(self.project): {"hasTrustDialogAccepted": True}}
        claude = {"hasCompletedOnboarding": True, "projects": trusted}
        (home / ".claude.json").write_text(json.dumps(claude))
        (home / ".codex").mkdir()
        (home / ".codex/config.toml").write_text(f"""
            model_provider = "scripted"
            model_providers.scripted = {{ name = "scripted", base_url = "{api}/v1" }}
            projects."{self.project}".trust_level = "trusted"
            check_for_update_on_startup = false
            features.daemon_auto_start = false
        """)

    def run(self, *command: str) -> str:
        return subprocess.check_output(command, cwd=self.project, env=self.env, encoding="utf-8")

    def wait_for(self, text: str) -> list[Text]:
        for _ in range(120):
            time.sleep(1)
            screen = Text.from_ansi(self.run("tmux", "capture-pane", "-p", "-e"))
            if text in screen.plain:
                return list(screen.split())
        raise TimeoutError(f"the client never showed {text!r}:\n{screen.plain}")

    def film(self, client: str, keys: dict[str, str], scene: tuple[str, str, str]) -> list[Text]:
        """Plays a scene, after typing the `keys` for each text that the client starts with."""
        caption, prompt, reply = scene
        self.env["TMUX_TMPDIR"] = tempfile.mkdtemp(dir=self.env["HOME"])
        self.run("tmux", "-u", "new-session", "-d", "-x", str(COLUMNS), "-y", "50", client)
        try:
            for text, key in keys.items():
                self.wait_for(text)
                time.sleep(2)  # Codex drops the keys that come just as a dialog opens.
                self.run("tmux", "send-keys", *key.split())
            self.run("tmux", "send-keys", "-l", prompt)
            self.wait_for(prompt)
            self.run("tmux", "send-keys", "Enter")
            screen = self.wait_for(reply)
        finally:
            self.run("tmux", "kill-server")
        first, last = ([text in line for line in screen].index(True) for text in (prompt, reply))
        lines = [line for line in screen[first : last + 1] if line.plain.strip()]
        if note := [row for row, line in enumerate(lines) if "mem-notes>" in line]:
            lines[note[0] : note[-1] + 1] = [Text.assemble(("    …", "dim"))]
        return [Text.assemble((caption, "bold #f0c674")), *lines]


def draw(title: str, lines: list[Text]) -> str:
    width, height = round(COLUMNS * CELL) + 2 * MARGIN, len(lines) * LINE + 2 * MARGIN
    svg = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-size="14" '
        f"font-family=\"Menlo, Consolas, 'DejaVu Sans Mono', monospace\" fill=\"#e3e6ee\">",
        f"<title>{escape(title)}</title>",
        f'<rect width="{width}" height="{height}" rx="8" fill="#1b1e28"/>',
    ]
    for row, line in enumerate(lines):
        column = 0
        for text, style, _ in Console(width=COLUMNS).render(line):
            look = ' font-weight="bold"' if style and style.bold else ""
            if style and style.color and not style.color.is_default:
                look += f' fill="{style.color.get_truecolor(MONOKAI).hex}"'
            elif style and style.dim:
                look += ' fill="#9aa1b3"'
            # Each run is pinned to its cells, as no font makes Chinese exactly two of them wide.
            for run in re.finditer(r"[!-~]+(?: [!-~]+)*|[^\s!-~]+", text):
                x = MARGIN + (column + cell_len(text[: run.start()])) * CELL
                svg.append(
                    f'<text x="{x:.1f}" y="{MARGIN + 14 + row * LINE}" '
                    f'textLength="{cell_len(run[0]) * CELL:.1f}"{look}>{escape(run[0])}</text>'
                )
            column += cell_len(text)
    # Few fonts have Claude Code's corner.
    return "\n".join([*svg, "</svg>\n"]).replace("⎿", "└")


def main() -> None:
    mem, claude, codex = (os.path.abspath(path) for path in sys.argv[1:])
    for story in STORIES:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
            desk = Desk(Path(home).resolve(), serve(story))
            for client in ("claude-code", "codex"):
                desk.run(mem, "install", "--client", client)
            told = desk.film(claude, {"❯": ""}, story.told)
            later = desk.film(codex, {"Trust all": "Down Enter", "OpenAI Codex": ""}, story.later)
        picture = draw(f"{story.told[0]} · {story.later[0]}", [*told, Text(), *later])
        (Path(__file__).parents[1] / story.file).write_text(picture, "utf-8")


if __name__ == "__main__":
    main()
