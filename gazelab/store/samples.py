"""Gaze samples on disk: an append-only file of checksummed, compressed blocks.

A block is its length and CRC-32 (little-endian uint32), then zlib data: each column in tenths of its unit
(the EyeLink's own precision) as int64 differences, with the bytes of like significance gathered together.
"""

import os
import struct
import zlib
from pathlib import Path

import numpy as np

from gazelab.domain.events import SAMPLE_COLUMNS, Samples

_HEADER = struct.Struct("<II")
_LOST = -(2**40)


def append_samples(path: Path, samples: Samples) -> None:
    tenths = np.where(np.isfinite(samples), np.round(samples * 10), _LOST).astype("<i8")
    steps = np.ascontiguousarray(np.diff(tenths, axis=0, prepend=0).T, "<i8")
    zigzag = (steps << 1) ^ (steps >> 63)  # small steps of either sign get zeros in their high bytes
    block = zlib.compress(zigzag.view(np.uint8).reshape(-1, 8).T.tobytes())
    with path.open("ab") as file:
        file.write(_HEADER.pack(len(block), zlib.crc32(block)) + block)
        file.flush()
        os.fsync(file.fileno())


def read_samples(path: Path) -> Samples:
    """Every whole block. One that a crash cut short can only be the last, and is left out."""
    data = path.read_bytes() if path.exists() else b""
    blocks = [np.empty((0, len(SAMPLE_COLUMNS)))]
    start = 0
    while start + _HEADER.size <= len(data):
        size, checksum = _HEADER.unpack_from(data, start)
        start += _HEADER.size + size
        block = data[start - size : start]
        if not block or zlib.crc32(block) != checksum:
            break
        zigzag = np.frombuffer(zlib.decompress(block), np.uint8).reshape(8, -1).T.copy().view("<i8")
        tenths = ((zigzag >> 1) ^ -(zigzag & 1)).reshape(len(SAMPLE_COLUMNS), -1).T.cumsum(0)
        blocks.append(np.where(tenths == _LOST, np.nan, tenths / 10))
    return np.concatenate(blocks)
