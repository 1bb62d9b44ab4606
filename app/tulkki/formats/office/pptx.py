"""PowerPoint presentations."""

from functools import partial

from tulkki.formats.office.drawings import add_descriptions, add_graphics, add_paragraphs
from tulkki.formats.office.embedded import chart_data
from tulkki.formats.office.leftovers import kinds_in_package
from tulkki.formats.office.names import A, P
from tulkki.formats.office.parts import Parts
from tulkki.formats.office.slide_shapes import Shape, is_prompt
from tulkki.formats.office.slide_tables import SlideTable
from tulkki.formats.package import Element, Package
from tulkki.formats.packaged.fitting import PROMPTS, TableBox, TextBox, shrinking_notes
from tulkki.formats.packaged.plan import PackagedDocument, PackagePlan
from tulkki.languages.scripts import has_letters
from tulkki.messages import tr, tr_later, translated
from tulkki.text.appearance import Where

_TEMPLATES = {
    "slideLayout": tr_later("a layout"),
    "slideMaster": tr_later("a master"),
    "notesMaster": tr_later("the master of notes"),
    "handoutMaster": tr_later("the master of handouts"),
}


class Pptx(PackagedDocument):
    """A presentation. Text that outgrows its shape is set to shrink."""

    def read(self, package: Package, plan: PackagePlan) -> None:
        parts = Parts(package)
        main = parts.main("ppt/presentation.xml", P)
        slides = SlideReader(parts, plan, parts.xml(main))
        listed = (parts.target(main, each) for each in parts.xml(main).iter(P + "sldId"))
        names = dict.fromkeys([*filter(None, listed), *parts.of_type("slide")])
        for number, name in enumerate(names, 1):
            plan.passages.where = Where("slide", str(number))
            slides.add(name, tr("slide {number}", number=number))
            for drawing in parts.related(name, "diagramDrawing"):
                slides.add(drawing, tr("slide {number}", number=number))
            plan.passages.where = Where("notes", str(number))
            for notes in parts.related(name, "notesSlide"):
                slides.add(notes, tr("the notes of slide {number}", number=number))
        plan.passages.where = Where("comments")
        for root in map(parts.xml, parts.of_type("comments")):
            add_paragraphs(root, plan)
            for text in root.iter(P + "text"):
                plan.text(text)
        add_graphics(parts, plan, partial(chart_data, parts, plan))
        plan.passages.where = Where("template")
        for kind, place in _TEMPLATES.items():
            for name in parts.of_type(kind):
                slides.add(name, translated(place), is_template=True)
        plan.passages.where = None
        for section in parts.xml(main).iter("{*}section"):
            plan.attribute(section, "name")
        plan.notes.append(partial(shrinking_notes, slides.boxes))
        parts.remove_signatures(plan)
        plan.skip(*kinds_in_package(parts, plan))


class SlideReader:
    """Reads the parts that are made of shapes, and keeps the boxes of those that have text."""

    def __init__(self, parts: Parts, plan: PackagePlan, presentation: Element) -> None:
        self._parts, self._plan, self._presentation = parts, plan, presentation
        self.boxes: list[TextBox | TableBox] = []

    def add(self, name: str, place: str, is_template: bool = False) -> None:
        root, plan, templates = self._parts.xml(name), self._plan, self._templates(name)
        if root in plan.handled:
            return
        plan.handled.add(root)
        for element in root.iter("{*}sp", A + "tbl"):
            if element.tag == A + "tbl":
                self._add(SlideTable(element, self._presentation), place)
            elif is_template and is_prompt(element):
                plan.handled.update(element.iter(A + "t"))
                if any(has_letters(each.text or "") for each in element.iter(A + "t")):
                    plan.skip(PROMPTS)
            else:
                self._add(Shape(element, templates, self._presentation), place)
        add_descriptions(root, plan)

    def _add(self, shape: Shape | SlideTable, place: str) -> None:
        if box := shape.add(self._plan, place):
            self.boxes.append(box)
            self._plan.edits.append(partial(shape.shrink, box))

    def _templates(self, name: str) -> list[Element]:
        """Its layout and its master."""
        related = self._parts.related
        layouts = related(name, "slideLayout") if self._parts.xml(name).tag == P + "sld" else []
        masters = related(layouts[0] if layouts else name, "slideMaster")
        return list(
            map(self._parts.xml, [*layouts[:1], *masters[:1], *related(name, "notesMaster")])
        )
