"""What a new account may be called."""

import re
from itertools import chain, count

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError


def validate_new_username(username: str) -> None:
    username = User.normalize_username(username)
    User._meta.get_field("username").run_validators(username)
    if not any(character.isalnum() for character in username):
        raise ValidationError("A username needs at least one letter or digit.")
    # Compare in Python, since SQLite knows only the capitals of ASCII.
    for taken in User.objects.values_list("username", flat=True):
        if taken.casefold() == username.casefold():
            raise ValidationError(f"A colleague named {taken} already exists.")


def choose_free_username(wish: str) -> str:
    """Return the nearest valid name that is free, such as `ada-2`. Call `lock_usernames` first."""
    name = re.sub(r"[^\w.@+-]+", "-", User.normalize_username(wish))[:140].strip("-")
    if not any(character.isalnum() for character in name):
        name = "colleague"
    taken = {username.casefold() for username in User.objects.values_list("username", flat=True)}
    names = chain([name], (f"{name}-{number}" for number in count(2)))
    return next(name for name in names if name.casefold() not in taken)


def lock_usernames() -> None:
    """Lock the first user's row, so that two transactions cannot both take the same name."""
    User.objects.select_for_update(no_key=True).order_by("pk").first()
