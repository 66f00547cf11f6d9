"""Read an image file as nothing but its pixels, so that whatever else it hides is never served.

A bad image raises `ValueError`, whose message ends a sentence that starts with the file's name.
"""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image

_FORMATS = ("PNG", "JPEG", "WEBP")


@contextmanager
def open_image(content: bytes, most_pixels: int) -> Iterator["Image"]:
    """Read only an image's header, and explain any fault that the block then meets."""
    # Pillow is imported here so that an instance without pictures never loads it.
    from PIL import Image, UnidentifiedImageError

    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(content), formats=_FORMATS)
            if image.width * image.height > most_pixels:
                raise Image.DecompressionBombError
            yield image
    except Image.DecompressionBombError:
        raise ValueError(f"has more than the limit of {most_pixels:,} pixels") from None
    except UnidentifiedImageError:
        raise ValueError(
            "is not a PNG, JPEG or WebP image. An SVG can carry a script, so export it as PNG"
        ) from None
    except (OSError, SyntaxError, ValueError):
        raise ValueError("is damaged or incomplete") from None


def read_pixels(content: bytes, most_pixels: int, size: tuple[int, int]) -> "Image":
    """Return the image upright, as RGBA, and shrunk to fit `size`."""
    from PIL import Image, ImageOps

    with open_image(content, most_pixels) as image:
        image.draft(None, (2 * max(size),) * 2)  # A JPEG can be decoded at a part of its size.
        ImageOps.exif_transpose(image, in_place=True)
        # Converting would turn all but the darkest of 16-bit greys white.
        pixels = image.point(lambda grey: grey / 257) if image.mode == "I;16" else image
        pixels = pixels if pixels.mode == "RGBA" else pixels.convert("RGBA")
        pixels.thumbnail(size, Image.Resampling.LANCZOS)
        return Image.frombytes("RGBA", pixels.size, pixels.tobytes())


def put_on_white(pixels: "Image") -> "Image":
    from PIL import Image

    return Image.alpha_composite(Image.new("RGBA", pixels.size, "white"), pixels).convert("RGB")
