"""Encrypting what is stored, so that it is worthless once its key is gone."""

import secrets

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

_NONCE_BYTES = 12


def new_key() -> str:
    """256 random bits, in hex."""
    return secrets.token_hex(32)


class Cipher:
    """AES-GCM under a key in hex. A wrong key or altered data raises `ValueError`."""

    def __init__(self, key: str) -> None:
        self._aes = AESGCM(bytes.fromhex(key))

    def lock(self, data: bytes) -> bytes:
        nonce = secrets.token_bytes(_NONCE_BYTES)
        return nonce + self._aes.encrypt(nonce, data, None)

    def unlock(self, data: bytes) -> bytes:
        try:
            return self._aes.decrypt(data[:_NONCE_BYTES], data[_NONCE_BYTES:], None)
        except InvalidTag:
            raise ValueError("This is not the key that locked the data.") from None
