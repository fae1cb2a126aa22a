"""Runs a command beside a name server on 127.0.0.1, which prints each name that it is asked for.

Every name has the address 127.0.0.1. Run this in a new network namespace.
"""

import socket
import struct
import subprocess
import sys
import threading

HEADER_BYTES = 12
TYPE_A = b"\0\1"
LOOPBACK_RECORD = b"\xc0\x0c" + struct.pack("!HHIH4B", 1, 1, 60, 4, 127, 0, 0, 1)


def reply_to(query):
    labels, at = [], HEADER_BYTES
    while length := query[at]:
        labels.append(query[at + 1 : at + 1 + length].decode())
        at += 1 + length
    print(".".join(labels), flush=True)

    is_for_ipv4 = query[at + 1 : at + 3] == TYPE_A
    header = query[:2] + struct.pack("!5H", 0x8180, 1, is_for_ipv4, 0, 0)
    return header + query[HEADER_BYTES : at + 5] + (LOOPBACK_RECORD if is_for_ipv4 else b"")


def serve(server):
    while True:
        query, client = server.recvfrom(512)
        server.sendto(reply_to(query), client)


if __name__ == "__main__":
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 53))
        threading.Thread(target=serve, args=[listener], daemon=True).start()
        sys.exit(subprocess.run(sys.argv[1:]).returncode)
