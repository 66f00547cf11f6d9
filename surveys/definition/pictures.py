"""A picture beside a question, a choice or a list's item.

It is stored in its question, as a `data:` address. So copies, waves, definitions, registrations and
backups hold it with no further code, and it is deleted with its survey.
"""

import hashlib
import io
import struct
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, Self

from surveys.common.pixels import open_image, put_on_white, read_pixels

MAX_PICTURES = 100
MAX_ALT = 200
# The limits of a picture as it is given, and of all of a survey's pictures as they are stored.
MAX_PICTURE_BYTES = 5_000_000
MAX_PICTURE_PIXELS = 16_000_000
MAX_STORED_BYTES = 2_000_000
LONGEST_SIDE = 400
_STORED_AS = "data:image/webp;base64,"


@dataclass(frozen=True)
class Picture:
    """`alt` says what it shows. `beside` is a choice or an item, or empty for the question."""

    image: str = field(repr=False)
    alt: str
    beside: str = ""

    @classmethod
    def from_json(cls, item: Mapping[str, Any]) -> Self:
        alt, beside = (" ".join(item.get(name, "").split()) for name in ("alt", "beside"))
        return cls(item.get("image", ""), alt, beside)

    def to_json(self) -> dict[str, str]:
        return {"image": self.image, "alt": self.alt} | (
            {"beside": self.beside} if self.beside else {}
        )

    @cached_property
    def content(self) -> bytes:
        return _decode(self.image)

    @property
    def name(self) -> str:
        return _name_file(self.image)

    def check_limits(self) -> None:
        """Check its size without decoding it. An error's text continues the words "the picture"."""
        if len(self.image) * 3 // 4 > MAX_PICTURE_BYTES + len(_STORED_AS):
            raise ValueError(f"is larger than the limit of {MAX_PICTURE_BYTES // 10**6} MB")
        with open_image(self.content, MAX_PICTURE_PIXELS):
            pass

    def redraw(self) -> Self:
        """Redraw it from its pixels alone. An error's text continues the words "the picture"."""
        if self.image.startswith(_STORED_AS) and _holds_only_pixels(self.content):
            return self  # Compressing it again would blur it a little at every save.
        return replace(self, image=_STORED_AS + b64encode(_compress(self.content)).decode())


@lru_cache(maxsize=2 * MAX_PICTURES)
def _name_file(image: str) -> str:
    """Name a picture after its content. Every form without a script asks for this again."""
    return f"{hashlib.sha256(image.encode()).hexdigest()[:20]}.webp"


def _decode(image: str) -> bytes:
    head, _, encoded = image.partition(",")
    try:
        if head.startswith("data:") and head.endswith(";base64"):
            return b64decode(encoded, validate=True)
    except ValueError:
        pass
    raise ValueError("must be a data: address in Base64, such as data:image/png;base64,iVBOR…")


def _compress(content: bytes) -> bytes:
    """Compress a picture on white, since a dark page would hide dark lines on a clear ground."""
    pixels = read_pixels(content, MAX_PICTURE_PIXELS, (LONGEST_SIDE, LONGEST_SIDE))
    put_on_white(pixels).save(file := io.BytesIO(), "WEBP", quality=75)
    return file.getvalue()


def _holds_only_pixels(content: bytes) -> bool:
    """Tell whether it is a small WebP file of one VP8 chunk, which has no room for metadata."""
    size, side = len(content), LONGEST_SIDE + 1
    if not content.startswith(struct.pack("<4si8si", b"RIFF", size - 8, b"WEBPVP8 ", size - 20)):
        return False
    return max(read_pixels(content, MAX_PICTURE_PIXELS, (side, side)).size) < side
