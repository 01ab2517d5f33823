"""A study as data: one YAML file and one stimuli table. It needs neither Django nor pandas."""

from studyplatform.studyfile.design import Design, Item
from studyplatform.studyfile.load import StudyFiles, load_design, parse_design, parse_spec, read_files
from studyplatform.studyfile.schema import Spec

__all__ = ["Design", "Item", "Spec", "StudyFiles", "load_design", "parse_design", "parse_spec", "read_files"]
