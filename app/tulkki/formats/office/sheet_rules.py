"""What reads a workbook's cells besides their formulas: rules, filters and pivot tables."""

from collections.abc import Mapping

from tulkki.formats.office.names import S
from tulkki.formats.office.parts import Parts
from tulkki.formats.package import Element
from tulkki.formats.spreadsheets.areas import Area, Spread, area_of, bounds
from tulkki.formats.spreadsheets.dependencies import CHOICES, PIVOTS, RULES, Dependencies
from tulkki.formats.spreadsheets.formulas import FormulaToken, Node, parse_formula, quoted_texts

_BLIND_RULES = {
    *("containsBlanks", "notContainsBlanks", "containsErrors", "notContainsErrors"),
    *("colorScale", "dataBar", "iconSet", "top10", "aboveAverage", "timePeriod"),
}
_TEST_OWN_TEXT = {"duplicateValues", "uniqueValues", "textLength"}


def add_rules(root: Element, sheet: str, dependencies: Dependencies) -> None:
    """Of a sheet or a table. Newer rules stand in extensions, under the same names."""
    for rule in root.iter("{*}cfRule", "{*}dataValidation"):
        kind, cells = rule.get("type"), _cells_of(rule, sheet)
        if not cells or kind in _BLIND_RULES:
            continue
        formulas = [
            parse_formula("".join(each.itertext()))
            for each in rule.iterchildren("{*}f", "{*}formula", "{*}formula1", "{*}formula2")
        ]
        if kind in _TEST_OWN_TEXT or (kind == "cellIs" and not all(map(_is_number, formulas))):
            dependencies.keep_areas(cells, RULES)
        for nodes in formulas:
            spread = Spread.over(bounds(cells))
            dependencies.add_formula(nodes, sheet, spread, CHOICES if kind == "list" else RULES)
            if kind == "list":
                values = (each for text in quoted_texts(nodes) for each in text.split(","))
                dependencies.keep_texts(values, CHOICES)
    for filtered in root.iter(S + "autoFilter"):
        dependencies.keep_texts(
            (each.get("val", "") for each in filtered.iter(S + "filter")), RULES
        )
        area = area_of(sheet, filtered.get("ref", ""))
        for column in filtered.iterfind(f"{S}filterColumn[{S}customFilters]"):
            if area and (offset := column.get("colId", "")[:9]).isdecimal():
                own = area.left + int(offset)
                dependencies.keep_areas(
                    [area._replace(top=area.top + 1, left=own, right=own)], RULES
                )


def add_pivots(parts: Parts, sheets: Mapping[str, str], dependencies: Dependencies) -> None:
    """A pivot table finds its fields and items by their texts whenever it is refreshed."""
    for cache in map(parts.xml, parts.of_type("pivotCacheDefinition")):
        for source in cache.iter(S + "worksheetSource", S + "rangeSet"):
            area = area_of(source.get("sheet", "").casefold() or None, source.get("ref", ""))
            dependencies.keep_areas([area] if area else [], PIVOTS)
            dependencies.add_formula(
                [FormulaToken("name", source.get("name", ""))], None, kind=PIVOTS
            )
        dependencies.keep_texts((e.get("name", "") for e in cache.iter(S + "cacheField")), PIVOTS)
        dependencies.keep_texts((each.get("v", "") for each in cache.iter(S + "s")), PIVOTS)
    for sheet, name in sheets.items():
        for table in map(parts.xml, parts.related(name, "pivotTable")):
            places = (
                area_of(sheet.casefold(), e.get("ref", "")) for e in table.iter(S + "location")
            )
            dependencies.keep_areas(filter(None, places), PIVOTS)


def _cells_of(rule: Element, sheet: str) -> list[Area]:
    holder = rule.getparent() if str(rule.tag).endswith("cfRule") else rule
    addresses = "" if holder is None else holder.get("sqref") or holder.findtext("{*}sqref") or ""
    return [area for each in addresses.split() if (area := area_of(sheet, each))]


def _is_number(nodes: list[Node]) -> bool:
    return all(isinstance(each, FormulaToken) and each.kind == "other" for each in nodes)
