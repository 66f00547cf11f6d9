"""Serializer parts that refuse what DRF would quietly drop, or would check only after much work."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from rest_framework import serializers

MAX_FAULTS = 100


# A docstring on this class would become the OpenAPI description of all that extend it.
class StrictSerializer(serializers.Serializer[Any]):
    def to_internal_value(self, data: Any) -> Any:
        """Refuse unknown fields, so that a misspelt `min_group` does not pass as the default."""
        if isinstance(data, dict) and (unknown := sorted(data.keys() - self.fields.keys())):
            names = [ascii(name[:40])[1:-1] for name in unknown[:10]]
            raise serializers.ValidationError({name: ["Unknown field."] for name in names})
        return super().to_internal_value(data)


class BoundedListField(serializers.ListField):
    """A list whose length is checked first. DRF would check every item before that."""

    def to_internal_value(self, data: Any) -> list[Any]:
        if isinstance(data, list) and self.max_length and len(data) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return super().to_internal_value(data)

    def run_child_validation(self, data: list[Any]) -> list[Any]:
        """Stop checking once there are as many faults as a reply can list."""
        items, faults = [], {}
        for place, item in enumerate(data):
            try:
                items.append(self.child.run_validation(item))
            except serializers.ValidationError as error:
                faults[str(place)] = error.detail
                if len(faults) == MAX_FAULTS:
                    break
        if faults:
            raise serializers.ValidationError(faults)
        return items


class BoundedDictField(serializers.DictField):
    """A dictionary of at most `most` entries. DRF would check them all, however many there are."""

    def __init__(self, most: int, **options: Any) -> None:
        super().__init__(**options)
        self.most = most

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        if isinstance(data, dict) and len(data) > self.most:
            raise serializers.ValidationError(f"Give at most {self.most:,} entries.")
        return dict(super().to_internal_value(data))


def list_faults(faults: object) -> list[tuple[str, str]]:
    """Flatten DRF's errors to pairs such as ("questions.0.text", "This field is required.")."""
    return [(path, fault[:500]) for path, fault in islice(_flatten(faults), MAX_FAULTS)]


def _flatten(faults: object, path: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(faults, dict):
        for name, nested in faults.items():
            whole = name in ("non_field_errors", "__all__")
            yield from _flatten(nested, path if whole else f"{path}.{name}".lstrip("."))
    elif isinstance(faults, list):
        for place, nested in enumerate(faults):
            yield from _flatten(nested, path if isinstance(nested, str) else f"{path}.{place}")
    else:
        yield path, str(faults)
