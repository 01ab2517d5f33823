"""The files that say what an export's data are: the study file and the manifest."""

import json
from pathlib import Path

from django.utils import timezone

from studyplatform.problems import KeyPath
from studyplatform.studyfile.editing import edited
from surveys.exports.scope import Scope, stamp
from surveys.models import GoldCorrection

FORMAT = 1
# The copy reads its stimuli from items.csv. Completion codes, credit tokens and the seed stay behind.
SHAREABLE: dict[KeyPath, str | None] = {
    ("stimuli", "file"): "items.csv",
    ("stimuli", "sheet"): None,
    ("stimuli", "columns"): None,
    ("recruitment",): None,
    ("allocation", "seed"): None,
}


def write_provenance(scope: Scope, folder: Path) -> None:
    study = scope.study
    (folder / "study.yaml").write_text(edited(study.version.frozen.text, SHAREABLE), encoding="utf-8")
    versions = [
        {"number": each.number, "digest": each.digest, "reason": each.reason, "created_at": stamp(each.created_at)}
        for each in scope.versions.values()
    ]
    corrections = [
        {"item": scope.gold.item(each.item_version_id, each.item).id, "at": stamp(each.created_at)}
        | {name: getattr(each, name) for name in ("field", "old", "new", "reason")}
        for each in GoldCorrection.objects.filter(version__study=study).order_by("pk")
    ]
    manifest = {"format": FORMAT, "slug": study.slug, "cohorts": scope.cohorts, "exported_at": stamp(timezone.now())}
    manifest |= {"versions": versions, "corrections": corrections}
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=2, ensure_ascii=False), encoding="utf-8")
