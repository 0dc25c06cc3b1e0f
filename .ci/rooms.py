"""Checks that each crate's top-level modules, its rooms, use only the rooms on the floors below them."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# From the ground floor up. Rooms on one floor stand apart. docs/dev/architecture.md draws the same.
FLOORS = {
    "mem-core": [
        "language embed",
        "redact stance",
        "relation memory",
        "capture guard rank",
        "summary",
        "inject",
        "store",
        "sync history",
        "engine",
    ],
    "mem-store": [
        "platform text pace",
        "http",
        "partial error",
        "environment",
        "log queue config",
        "database model",
        "project",
        "mirror sync",
        "home",
    ],
    "mem-hooks": [
        "json event answer transcript chat request instructions command",
        "settings",
        "clients",
        "host",
        "install worker",
        "hook missed_sessions",
    ],
    "mem-mcp": [
        "error notes caller envelope idle",
        "request stdio",
        "warm_home instructions",
        "tools",
        "resources",
        "server",
    ],
    "mem-cli": [
        "view program",
        "erasure export import",
        "app",
        "concern editor",
        "browser",
        "commands",
    ],
}

NOT_CODE = re.compile(r"""//.*|r(#*)"(?s:.*?)"\1|"(?:[^"\\]|\\(?s:.))*"|'(?:[^'\\]|\\.)'""")
PATH = re.compile(r"\b(crate::|(?:super::)+)(?=[\w{])")


def code(file: Path) -> str:
    return NOT_CODE.sub("", file.read_text(encoding="utf-8"))


def first_steps(tree: str) -> list[str]:
    """The first name of each path in `a::b` or `{a::{b, c}, d}`, which `tree` starts with."""
    if not tree.startswith("{"):
        return re.findall(r"^\w+", tree)
    depth, outermost = 0, ""
    for char in tree:
        depth += (char == "{") - (char == "}")
        if depth == 0:
            break
        outermost += char if depth == 1 else ""
    return re.findall(r"[{,]\s*(\w+)", outermost)


def exports(root: Path) -> dict[str, str]:
    """The room of each name that the crate's root passes on."""
    uses = re.findall(r"\buse (?:crate::|self::)?(\w+)::([^;]+);", code(root))
    return {name: room for room, names in uses for name in re.findall(r"\w+", names)}


def names_from_root(file: Path, depth: int) -> Iterator[str]:
    """What a file that is `depth` modules below the crate's root takes from there."""
    text = code(file)
    tests = text.find("mod tests {") % (len(text) + 1)
    for path in PATH.finditer(text):
        if path[1] == "crate::" or path[1].count("super") == depth + (path.start() > tests):
            yield from first_steps(text[path.end() :])


def faults(crate: str) -> Iterator[str]:
    source = Path(__file__).parent.parent / crate / "src"
    floor = {room: level for level, rooms in enumerate(FLOORS[crate]) for room in rooms.split()}
    rooms = set(re.findall(r"\bmod (\w+);", code(source / "lib.rs")))
    for room in sorted(rooms ^ floor.keys()):
        yield f"{crate}: `{room}` must be both a module of lib.rs and on a floor in .ci/rooms.py"
    homes = exports(source / "lib.rs")
    for file in sorted(source.rglob("*.rs")):
        modules = [step for step in file.relative_to(source).with_suffix("").parts if step != "mod"]
        room = modules[0]
        names = names_from_root(file, len(modules)) if room in floor else []
        for used in sorted({name if name in floor else homes.get(name, "") for name in names}):
            if used != room and floor.get(used, -1) >= floor[room]:
                yield f"{crate}/src/{file.relative_to(source)}: `{room}` may not use `{used}`"


if __name__ == "__main__":
    sys.exit("\n".join(fault for crate in FLOORS for fault in faults(crate)) or 0)
