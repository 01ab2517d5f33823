"""A backup is a zip of every table as JSON lines, with the migrations that shaped them.

It is the same on both databases. Restoring rebuilds that schema, loads the rows and migrates forward, so an old
backup opens in any later release.
"""

import base64
import io
import json
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from studyplatform.problems import InputError, Problem
from surveys.database import migrate, snapshot
from surveys.models import Study, User

FORMAT = 1
APP = "surveys"


def write_backup(path: Path) -> int:
    if path.exists():
        raise InputError(f"{path} already exists. Choose another name, so that no earlier backup is lost.")
    path.parent.mkdir(parents=True, exist_ok=True)
    count = 0
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        with open(Path(scratch, "backup"), "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            with snapshot(), zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                [(_, migration)] = MigrationExecutor(connection).loader.graph.leaf_nodes(APP)
                archive.writestr("backup.json", json.dumps({"format": FORMAT, "migration": migration}))
                for model in apps.get_app_config(APP).get_models():
                    count += _dump(model, archive)
            file.flush()
            os.fsync(file.fileno())
        Path(scratch, "backup").rename(path)
    return count


def _dump(model: type[models.Model], archive: zipfile.ZipFile) -> int:
    names = [field.attname for field in model._meta.concrete_fields]
    large = any(isinstance(field, models.BinaryField) for field in model._meta.concrete_fields)
    rows = model._default_manager.order_by("pk").values_list(*names).iterator(chunk_size=1 if large else 2000)
    encode = json.JSONEncoder(default=_encode).encode
    count = 0
    with io.TextIOWrapper(archive.open(f"{model._meta.model_name}.jsonl", "w", force_zip64=True), "ascii") as lines:
        print(encode(names), file=lines)
        for count, row in enumerate(rows, 1):  # noqa: B007
            print(encode(row), file=lines)
    return count


def _encode(value: Any) -> str:
    return value.isoformat() if isinstance(value, datetime) else base64.b64encode(value).decode()


def restore_backup(path: Path, *, overwrite: bool) -> Path | None:
    """Return where the data that was replaced is now, if there was any."""
    executor = MigrationExecutor(connection)
    try:
        archive = zipfile.ZipFile(path)
        about = json.loads(archive.read("backup.json"))
        target, format = (APP, about["migration"]), about["format"]
        if archive.testzip():
            raise zipfile.BadZipFile
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError):
        raise InputError(Problem(str(path), "", "This is not a whole studyplatform backup.")) from None
    if format != FORMAT or target not in executor.loader.graph.nodes:
        raise InputError(Problem(str(path), "", "A newer release made this backup.", "Upgrade studyplatform."))
    earlier = None
    if Study.objects.exists() or User.objects.exists():
        if not overwrite:
            raise InputError("This installation already holds data. To replace all of it, add --overwrite.")
        write_backup(earlier := settings.HOME / f"before-restore-{timezone.now():%Y%m%d-%H%M%S-%f}.zip")
    if executor.migration_plan([target]):
        _empty()
        executor.migrate([target])
    tables = list(executor.loader.project_state(target).apps.get_app_config(APP).get_models())
    with archive, transaction.atomic(), connection.cursor() as cursor:
        _empty()
        for model in tables:
            rows = _load(model, archive)
            while batch := list(islice(rows, 500)):
                model._default_manager.bulk_create(batch)
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)
    migrate()
    return earlier


def _empty() -> None:
    names = [name for name in connection.introspection.table_names() if name.startswith((f"{APP}_", "django_session"))]
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), names))


def _load(model: type[models.Model], archive: zipfile.ZipFile) -> Iterator[models.Model]:
    fields = {field.attname: field for field in model._meta.concrete_fields}
    with archive.open(f"{model._meta.model_name}.jsonl") as lines:
        names = json.loads(next(lines))
        for line in lines:
            yield model(**{n: fields[n].to_python(value) for n, value in zip(names, json.loads(line), strict=True)})
