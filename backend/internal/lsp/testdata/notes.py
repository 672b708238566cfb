"""A language server with the worst habits that the protocol allows: it only pushes, gives no versions,
clears a closed file's diagnostics, and says nothing when a change leaves them as they were."""

import json
import os
import sys

with open(sys.argv[1] + ".new", "w") as pid_file:
    pid_file.write(str(os.getpid()))
os.rename(sys.argv[1] + ".new", sys.argv[1])
if "NOTES_GATE" in os.environ:
    open(os.environ["NOTES_GATE"]).read()

said = {}
word = None


def send(**message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    sys.stdout.buffer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    sys.stdout.buffer.flush()


def publish(uri, diagnostics):
    send(method="textDocument/publishDiagnostics", params={"uri": uri, "diagnostics": diagnostics})


def check(uri, text):
    if "crash" in text:
        print("error: out of ink", file=sys.stderr)
        sys.exit(3)
    if "slow" in text:
        return
    place = lambda line: {"line": line, "character": 0}
    found = [{"range": {"start": place(n), "end": place(n)}, "message": line} for n, line in enumerate(text.split("\n")) if line == word]
    if said.get(uri) != found:
        said[uri] = found
        publish(uri, found)


print("Welcome to notes", flush=True)
while header := sys.stdin.buffer.readline():
    sys.stdin.buffer.readline()
    message = json.loads(sys.stdin.buffer.read(int(header.split(b":")[1])))
    method, params = message["method"], message.get("params") or {}
    file = params.get("textDocument", {})
    if method in ("initialize", "shutdown"):
        send(id=message["id"], result={"capabilities": {"textDocumentSync": 1}})
    elif "id" in message:
        send(id=message["id"], error={"code": -32601, "message": "unknown"})
    elif method == "workspace/didChangeConfiguration":
        word = params["settings"]["notes"]["word"]
    elif method == "textDocument/didOpen":
        check(file["uri"], file["text"])
    elif method == "textDocument/didChange":
        check(file["uri"], params["contentChanges"][0]["text"])
    elif method == "textDocument/didClose":
        said.pop(file["uri"], None)
        publish(file["uri"], [])
    elif method == "exit":
        break
