"""Messages between fuzzops' own processes, over a socket. Frameworks own stdout and stderr."""

import pickle
import select
import socket
import struct
from typing import Any

_LENGTH = struct.Struct("<Q")
_BATCH_BYTES = 1 << 20
# Anything larger would be mapped, and its pages faulted in, anew for each read.
_CHUNK_BYTES = 120 << 10


class Channel:
    """Its pickles travel only between the processes of one run."""

    def __init__(self, connection: socket.socket) -> None:
        self.socket = connection
        self._buffer = bytearray()
        # A batch that fits is handed over without waking its reader for each part.
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _BATCH_BYTES)

    def send(self, message: Any) -> None:
        data = pickle.dumps(message, protocol=4)
        self.socket.sendall(_LENGTH.pack(len(data)) + data)

    def _message_end(self) -> int | None:
        if len(self._buffer) < _LENGTH.size:
            return None
        end: int = _LENGTH.size + _LENGTH.unpack_from(self._buffer)[0]
        return end if end <= len(self._buffer) else None

    def poll(self, timeout: float | None) -> bool:
        """Whether a whole message is here after at most `timeout` of silence. Raises EOFError."""
        while self._message_end() is None:
            if not select.select([self.socket], [], [], timeout)[0]:
                return False
            try:
                data = self.socket.recv(_CHUNK_BYTES)
            except ConnectionError:
                data = b""
            if not data:
                raise EOFError
            self._buffer += data
        return True

    def receive(self) -> Any:
        self.poll(None)
        end = self._message_end()
        data = self._buffer[_LENGTH.size : end]
        del self._buffer[:end]
        return pickle.loads(data)

    def close(self) -> None:
        self.socket.close()
