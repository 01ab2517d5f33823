"""The columns of a wide file of responses that were collected elsewhere."""

from studyplatform.studyfile.schema.base import Section, key


class Responses(Section):
    participant: str = key("", "The column that identifies each participant.")
