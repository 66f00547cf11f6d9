import pytest
from django.contrib.auth.models import User

from tests.helpers import PASSWORD


@pytest.fixture
def administrator(db):
    return User.objects.create_superuser("admin", password=PASSWORD)
