"""Finds the line to show for a statement."""

from skillsift.gates.behaviour.statement import Statement
from skillsift.gates.model.files import Quote
from skillsift.gates.reading.contents import Contents


def cite(contents: Contents, statement: Statement, telling: str = "") -> Quote:
    """Quote the statement's first line, or a later one of its lines that holds the `telling` words."""
    place = statement.place
    if place.file not in contents.texts:
        # An archive has no lines. Its member's name is what a reader can look for.
        return Quote(file=place.file, line=1, quote=place.member[:240])
    lines = contents.lines(place.file)
    first = min(statement.line, len(lines))
    for wanted in (telling.lower(), statement.text.strip().partition("\n")[0][:40].lower()):
        for number in range(first, min(first + min(statement.text.count("\n"), 40), len(lines)) + 1):
            if wanted and (column := lines[number - 1].lower().find(wanted)) >= 0:
                return contents.quote(place.file, number, column)
    return contents.quote(place.file, first)
