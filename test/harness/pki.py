"""A throwaway certificate authority, by way of the openssl program."""

import secrets
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class KeyPair:
    certificate: Path
    key: Path


class Authority:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        root = self._new_pair(f"/CN=coracle-test-{secrets.token_hex(4)}")
        self.certificate = root.certificate
        self._key = root.key

    def issue(self, subject: str, names: str = "", *extra: str | Path) -> KeyPair:
        """A certificate for `subject` ("/CN=user/O=group"), serving `names` ("IP:127.0.0.1").

        `extra` holds more options for `openssl req`.
        """
        options: list[str | Path] = ["-CA", self.certificate, "-CAkey", self._key, *extra]
        options += ["-addext", "basicConstraints=critical,CA:FALSE"]
        if names:
            options += ["-addext", f"subjectAltName={names}"]
        return self._new_pair(subject, *options)

    def _new_pair(self, subject: str, *options: str | Path) -> KeyPair:
        stem = self._folder / secrets.token_hex(4)
        pair = KeyPair(stem.with_suffix(".crt"), stem.with_suffix(".key"))
        request = ["openssl", "req", "-x509", "-days", "30", "-subj", subject]
        new_key = ["-nodes", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
        subprocess.run(
            [*request, *new_key, "-keyout", pair.key, "-out", pair.certificate, *options],
            check=True,
            capture_output=True,
        )
        return pair
