"""Load `rhetorica serve` from eight clients, and watch its answers, memory and health route.

python benchmarks/serving.py [--requests 200] [--queue 16]
"""

import argparse
import http.client
import json
import re
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

CLIENTS = 8
TEXT = (Path(__file__).parents[1] / "examples" / "footbridge.txt").read_text("utf-8")


def ask(port: int, path: str, body: object = None) -> tuple[int, dict]:
    connection = http.client.HTTPConnection("127.0.0.1", port)
    method, content = ("POST", json.dumps(body)) if body else ("GET", None)
    connection.request(method, path, content, {"Content-Type": "application/json"})
    answer = connection.getresponse()
    return answer.status, json.load(answer)


def outcome(port: int, number: int) -> str:
    text = f"This is report {number}. {TEXT}"
    status, answer = ask(port, "/api/parse", {"text": text})
    if status == 503:
        time.sleep(1)
    return "own tree" if answer.get("text") == text and answer["nodes"] else f"status {status}"


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--requests", type=int, default=200)
    options.add_argument("--queue", default="16")
    arguments = options.parse_args()
    command = [sys.executable, "-m", "rhetorica", "serve", "--port=0", "--queue", arguments.queue]
    server = psutil.Popen(command, stderr=subprocess.PIPE, text=True)
    try:
        port = next(
            int(found[1]) for line in server.stderr if (found := re.search(r":(\d+)/", line))
        )
        outcome(port, 0)
        megabytes, waits, health = [], [], Counter()
        with ThreadPoolExecutor(CLIENTS) as pool:
            calls = [pool.submit(outcome, port, number) for number in range(arguments.requests)]
            while not all(call.done() for call in calls):
                started = time.monotonic()
                health[ask(port, "/health")[0]] += 1
                waits.append(time.monotonic() - started)
                # Not the mapped embeddings, of which each new word brings in another page or so.
                memory = server.memory_info()
                megabytes.append((memory.rss - getattr(memory, "shared", 0)) / 1e6)
                time.sleep(0.1)
    finally:
        server.terminate()
    print("answers:", dict(Counter(call.result() for call in calls)))
    print(f"health: {dict(health)}, the slowest in {max(waits):.2f} s")
    print("MB, by quarter:", [round(megabytes[(len(megabytes) - 1) * q // 4]) for q in range(5)])


if __name__ == "__main__":
    main()
