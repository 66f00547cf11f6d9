"""API tokens, which are stored hashed and shown once."""

from django.contrib.auth.models import User

from surveys.models import ApiToken


def create_token(user: User, name: str, read_only: bool) -> str:
    _, token = ApiToken.objects.create_key(user=user, name=name, read_only=read_only)
    return token
