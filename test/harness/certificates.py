"""The webhook's Secret: certificates with chosen lifetimes to plant there, and reading it back."""

import base64
import ipaddress
import secrets
from datetime import datetime, timedelta, timezone

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from harness.kinds import Object

_PEM = serialization.Encoding.PEM


class Issuer:
    """An authority that keeps its key, unlike Coracle's, and so can sign again."""

    def __init__(self) -> None:
        self._key = ec.generate_private_key(ec.SECP256R1())
        self._name = x509.Name.from_rfc4514_string(f"CN=planted-{secrets.token_hex(4)}")
        role = x509.BasicConstraints(ca=True, path_length=None)
        self.certificate = self._sign(self._name, self._key, role, timedelta(days=365))

    def pair(self, days_left: int, slot: str = "tls") -> dict[str, str]:
        """A Secret's entries: a certificate for 127.0.0.1 that began 300 days ago, and its key."""
        key = ec.generate_private_key(ec.SECP256R1())
        name = x509.Name.from_rfc4514_string("CN=planted")
        host = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
        key_text = key.private_bytes(
            _PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
        )
        return {
            f"{slot}.crt": self._sign(name, key, host, timedelta(days=days_left)),
            f"{slot}.key": key_text.decode(),
        }

    def _sign(
        self,
        subject: x509.Name,
        key: ec.EllipticCurvePrivateKey,
        extension: x509.ExtensionType,
        left: timedelta,
    ) -> str:
        now = datetime.now(timezone.utc)
        certificate = (
            x509.CertificateBuilder()
            .issuer_name(self._name)
            .subject_name(subject)
            .public_key(key.public_key())
            .serial_number(x509.random_serial_number())
            .not_valid_before(now - timedelta(days=300))
            .not_valid_after(now + left)
            .add_extension(extension, critical=False)
            .sign(self._key, hashes.SHA256())
        )
        return certificate.public_bytes(_PEM).decode()


def entries(secret: Object | None) -> dict[str, str]:
    """A Secret's data as text."""
    data = (secret or {}).get("data", {})
    return {name: base64.b64decode(value).decode() for name, value in data.items()}
