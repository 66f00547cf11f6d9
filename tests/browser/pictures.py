"""The manual's pictures come from the tests of its guides: `PICTURES=docs/images pytest …`."""

import os


def take_picture(target, name):
    """`target` is a page or a part of one."""
    if folder := os.environ.get("PICTURES"):
        target.screenshot(path=f"{folder}/{name}.png", animations="disabled")
