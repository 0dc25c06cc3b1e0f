"""Uses every part of the server through the official MCP SDK, and prints the answers as JSON.

Usage: python sdk_client.py SERVER MODE
The server gets this program's environment and folder. MODE is "auto" or "legacy".
"""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters


async def converse(server: str, mode: str) -> dict[str, object]:
    program: StdioServerParameters = StdioServerParameters(command=server, env=dict(os.environ))
    async with Client(program, mode=mode, read_timeout_seconds=60) as client:
        note: dict[str, object] = {"text": "部署之前先跑数据库迁移", "topics": ["发布"]}
        answers: dict[str, object] = {
            "tools": await client.list_tools(),
            "remember": await client.call_tool("remember", note),
            "recall": await client.call_tool("recall", {"query": "部署"}),
            "overview": await client.call_tool("overview", {}),
            "forget": await client.call_tool("forget", {"id": "unknown"}),
            "templates": await client.list_resource_templates(),
            "prompts": await client.list_prompts(),
            "prompt": await client.get_prompt("topic", {"name": "发布"}),
        }
        for resource in (await client.list_resources()).resources:
            answers[str(resource.uri)] = await client.read_resource(resource.uri)
        return answers


if __name__ == "__main__":
    print(json.dumps(asyncio.run(converse(*sys.argv[1:])), default=lambda answer: answer.model_dump()))
