"""A mock of the lamps' gateway. It serves /lamps/ID, and prints each change. Lamps start off."""

import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

brightness: dict[str, int] = {}


class Lamps(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        lamp = self.path.removeprefix("/lamps/")
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"brightness": brightness.get(lamp, 0)}).encode())

    def do_PUT(self) -> None:
        lamp = self.path.removeprefix("/lamps/")
        body = self.rfile.read(int(self.headers["Content-Length"]))
        brightness[lamp] = json.loads(body)["brightness"]
        print(f"{lamp}: {brightness[lamp]}", flush=True)
        self.do_GET()

    def log_message(self, *_: object) -> None:
        pass


if __name__ == "__main__":
    server = HTTPServer(("127.0.0.1", 8117), Lamps)
    print(f"serving on port {server.server_port}", flush=True)
    with suppress(KeyboardInterrupt):
        server.serve_forever()
