"""Sokoban collections as XML (.slc)."""

import re
from typing import Any
from xml.parsers import expat

from ..levels import LevelSet
from ..sources import Source
from .boards import read_board


def is_xml(source: Source) -> bool:
    return re.match(r"\s*<(\?xml|!DOCTYPE|!--|SokobanLevels)", source.text) is not None


def read(source: Source) -> list[LevelSet]:
    parser = expat.ParserCreate()
    boards: list[tuple[int, str, list[tuple[int, list[str]]]]] = []  # line, title, rows
    path: list[str] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag == "Level":
            boards.append((parser.CurrentLineNumber, attributes.get("Id", ""), []))
        elif tag == "L":
            if path[-1:] != ["Level"]:
                raise source.error(parser.CurrentLineNumber, "a row <L> outside a <Level>")
            boards[-1][2].append((parser.CurrentLineNumber, []))
        path.append(tag)

    def text(data: str) -> None:
        if path[-1] == "L":
            boards[-1][2][-1][1].append(data.replace("\xa0", " "))

    def refuse_entity(name: str, *_: Any) -> None:
        raise source.error(parser.CurrentLineNumber, f"XML entity {name!r} is not expanded")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda tag: path.pop()
    parser.CharacterDataHandler = text
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(_document(source), True)
    except expat.ExpatError as error:
        raise source.error(error.lineno, f"bad XML: {expat.ErrorString(error.code)}") from None

    levels = []
    for line, title, rows in boards:
        with source.one_level():
            if not rows:
                raise source.error(line, "the level has no rows")
            levels.append(read_board(source, [(n, "".join(row)) for n, row in rows], title))
    return levels


def _document(source: Source) -> str:
    """The text with any leading blank lines moved behind the declaration, which must be first."""
    return re.sub(r"\A(\s+)(<\?xml[^>]*>)", r"\2\1", source.text)


def write(levels: LevelSet) -> str:
    from xml.etree import ElementTree

    root = ElementTree.Element("SokobanLevels")
    collection = ElementTree.SubElement(root, "LevelCollection")
    height, width = map(str, levels.board_size)
    for level in levels:
        title = "".join(filter(str.isprintable, level.title))
        element = ElementTree.SubElement(collection, "Level", Id=title, Width=width, Height=height)
        for row in str(level).splitlines():
            ElementTree.SubElement(element, "L").text = row
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'
