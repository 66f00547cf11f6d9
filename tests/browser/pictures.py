"""The manual's pictures come from browser tests: `PICTURES=docs/images pytest tests/browser`."""

import os


def take_picture(target, name):
    """`target` is a page or a part of one."""
    if folder := os.environ.get("PICTURES"):
        target.screenshot(path=f"{folder}/{name}.png", animations="disabled")
