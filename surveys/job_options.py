"""What each kind of job can be asked for, and the limits on it."""

from collections.abc import Mapping, Sequence
from typing import Any

from rest_framework import serializers

from studyplatform.problems import InputError
from surveys.exports import FORMATS
from surveys.models.studies import COHORTS


class ExportOptions(serializers.Serializer[Any]):
    format = serializers.ChoiceField(FORMATS, default="csv")
    wide = serializers.BooleanField(default=False, help_text="Add a table with one row per participant.")


def _sizes(most: int, help: str) -> serializers.ListField:
    sizes = serializers.IntegerField(min_value=4, max_value=most)
    return serializers.ListField(child=sizes, min_length=1, max_length=8, required=False, help_text=help)


class PowerOptions(serializers.Serializer[Any]):
    effect = serializers.FloatField(min_value=-90, max_value=90, required=False, help_text="Accuracy points gained.")
    baseline = serializers.FloatField(min_value=1, max_value=99, required=False, help_text="Unaided accuracy, in %.")
    participants = _sizes(5000, "Numbers of participants to try.")
    items = _sizes(500, "Numbers of items to try.")  # type: ignore[assignment]
    simulations = serializers.IntegerField(min_value=10, max_value=5000, required=False)


def checked_options(kind: str, cohorts: Sequence[str], options: Mapping[str, Any]) -> dict[str, Any]:
    if not set(cohorts) <= set(COHORTS) or not (cohorts or kind == "power"):
        raise InputError(f"Choose whose data to use: {', '.join(COHORTS)}.")
    given = {"export": ExportOptions, "power": PowerOptions}.get(kind, serializers.Serializer)(data=options)
    if not given.is_valid():
        firsts = {name: next(iter(e.values())) if isinstance(e, dict) else e for name, e in given.errors.items()}
        raise InputError(*(f"{name.capitalize()}: {errors[0]}" for name, errors in firsts.items()))
    return dict(given.validated_data)
