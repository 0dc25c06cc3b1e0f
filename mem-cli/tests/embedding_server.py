"""Serves all-MiniLM-L6-v2 at http://127.0.0.1:PORT/v1/embeddings, for the endpoint's tests.

Usage: python embedding_server.py PORT
Needs: onnxruntime, tokenizers<1, huggingface_hub
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from huggingface_hub import hf_hub_download
from onnxruntime import InferenceSession
from tokenizers import Tokenizer

REPOSITORY: str = "Xenova/all-MiniLM-L6-v2"
TOKENIZER: Tokenizer = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json"))
MODEL: InferenceSession = InferenceSession(hf_hub_download(REPOSITORY, "onnx/model.onnx"))


def embed(text: str) -> list[float]:
    """The mean of the tokens' last states."""
    ids: list[int] = TOKENIZER.encode(text).ids
    inputs: dict[str, list[list[int]]] = {
        "input_ids": [ids],
        "attention_mask": [[1] * len(ids)],
        "token_type_ids": [[0] * len(ids)],
    }
    mean: list[float] = MODEL.run(None, inputs)[0][0].mean(axis=0).tolist()
    return mean


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        if self.path != "/v1/embeddings":
            self.send_error(404)
            return
        texts: list[str] = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        data: list[dict[str, object]] = [
            {"object": "embedding", "index": index, "embedding": embed(text)}
            for index, text in enumerate(texts)
        ]
        body: bytes = json.dumps({"object": "list", "data": data}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


if __name__ == "__main__":
    TOKENIZER.no_padding()
    ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
