"""The empty Word file that a report starts from: its page, styles, fonts and footer."""

from uuid import uuid4

import docx
from docx.document import Document as WordFile
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_TAB_ALIGNMENT
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Mm, Pt, RGBColor

from minehazard.reporting.render import fonts

TEXT_WIDTH = Mm(170)
TABLE_STYLE = "Report Table"

_LATIN, _CHINESE = "Arial", fonts.SYSTEM_FAMILIES[0]
_INK, _NAVY, _GREY = "1A1A1A", "17405F", "5B6470"
# name: size, bold, colour, space before, space after (points)
_PARAGRAPHS = {
    "Normal": (10, False, _INK, 0, 6),
    "Title": (20, True, _NAVY, 0, 4),
    "Subtitle": (10, False, _GREY, 0, 8),
    "Heading 1": (13, True, _NAVY, 16, 6),
    "Caption": (9, False, _GREY, 8, 6),
    "Footer": (8, False, _GREY, 0, 0),
    "List Bullet": (10, False, _INK, 0, 5),
    "Lead": (11, True, _INK, 0, 6),
    "Warning": (10, False, _INK, 4, 8),
    "Small": (8.5, False, _GREY, 0, 6),
    "Table Text": (8.5, False, _INK, 2, 2),
    "Table Heading": (8.5, True, _INK, 2, 2),
    "Table End": (4, False, _INK, 0, 4),
}


def element(markup: str) -> BaseOxmlElement:
    """An element of Word's XML that python-docx has no object for. Never pass a user's text."""
    name, _space, rest = markup.partition(" ")
    return parse_xml(f"{name} {nsdecls('w', 'r')} {rest}")


def blank_file(language: str, footer: str) -> WordFile:
    """An A4 file with the report's styles, and `footer` beside each page's number."""
    file = docx.Document()
    page = file.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(20)
    page.footer_distance = Mm(10)
    for relations in (file.part.rels, file.part.package.rels):  # The template's stale leftovers.
        for key, relation in list(relations.items()):
            if relation.reltype.endswith(("/thumbnail", "/stylesWithEffects")):
                del relations[key]
    _set_fonts(file, language)
    _add_paragraph_styles(file)
    _add_table_style(file)
    _add_footer(file, footer)
    for mode in file.settings.element.xpath(
        "//w:compatSetting[@w:name='compatibilityMode']/@w:val"
    ):
        mode.getparent().set(mode.attrname, "15")  # Or Word opens it in "Compatibility Mode".
    return file


def _set_fonts(file: WordFile, language: str) -> None:
    """Every style inherits one Latin and one Chinese face, in place of the theme's."""
    styles = file.styles.element
    for choice in styles.xpath("//w:rFonts | //w:docDefaults//w:lang"):
        choice.getparent().remove(choice)
    (default,) = styles.xpath("//w:rPrDefault/w:rPr")
    # The hint gives quotation marks and dashes their Chinese widths.
    hint = "eastAsia" if language == "zh" else "default"
    faces = f'w:ascii="{_LATIN}" w:hAnsi="{_LATIN}" w:cs="{_LATIN}" w:eastAsia="{_CHINESE}"'
    default.insert(0, element(f'<w:rFonts w:hint="{hint}" {faces}/>'))
    default.append(element('<w:lang w:val="en-GB" w:eastAsia="zh-CN"/>'))


def _add_paragraph_styles(file: WordFile) -> None:
    for bullet in file.part.numbering_part.element.xpath("//w:lvl[w:numFmt/@w:val='bullet']"):
        bullet.find(qn("w:lvlText")).set(qn("w:val"), "•")  # The template's needs the Symbol font.
        bullet.remove(bullet.find(qn("w:rPr")))
    for name, (size, bold, colour, before, after) in _PARAGRAPHS.items():
        if name not in file.styles:
            file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = file.styles["Normal"]
        style = file.styles[name]
        for inherited in style.element.xpath("w:rPr | .//w:pBdr | .//w:contextualSpacing"):
            inherited.getparent().remove(inherited)
        style.font.size, style.font.bold = Pt(size), bold
        style.font.color.rgb = RGBColor.from_string(colour)
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after = Pt(before), Pt(after)
        spacing.line_spacing = Pt(size * 1.4)  # Fixed, since Chinese faces ask for far more.
    picture = file.styles.add_style("Picture", WD_STYLE_TYPE.PARAGRAPH).paragraph_format
    picture.keep_with_next, picture.line_spacing = True, 1.0
    picture.space_before, picture.space_after = Pt(8), Pt(0)
    warning = file.styles["Warning"]
    warning.paragraph_format.left_indent = Pt(9)
    bar = '<w:pBdr ><w:left w:val="single" w:sz="24" w:space="6" w:color="990D26"/></w:pBdr>'
    warning.element.pPr.insert(0, element(bar))
    warning.element.pPr.insert(1, shading("#FDF3EF"))


def shading(fill: str) -> BaseOxmlElement:
    """The background of a cell or a paragraph."""
    return element(f'<w:shd w:val="clear" w:color="auto" w:fill="{fill.lstrip("#")}"/>')


def _add_table_style(file: WordFile) -> None:
    rules = "".join(
        f'<w:{side} w:val="single" w:sz="4" w:color="{colour}"/>'
        for side, colour in [("top", "8A939E"), ("bottom", "8A939E"), ("insideH", "D0D5DC")]
    )
    margins = '<w:left w:w="70" w:type="dxa"/><w:right w:w="70" w:type="dxa"/>'
    file.styles.add_style(TABLE_STYLE, WD_STYLE_TYPE.TABLE).element.append(
        element(
            f"<w:tblPr ><w:tblBorders>{rules}</w:tblBorders>"
            f"<w:tblCellMar>{margins}</w:tblCellMar></w:tblPr>"
        )
    )


def _add_footer(file: WordFile, text: str) -> None:
    stops = file.styles["Footer"].paragraph_format.tab_stops
    stops.clear_all()
    stops.add_tab_stop(TEXT_WIDTH, WD_TAB_ALIGNMENT.RIGHT)
    line = file.sections[0].footer.paragraphs[0]
    for before, field in [(f"{text}\t", "PAGE"), (" / ", "NUMPAGES")]:
        line.add_run(before)
        line._p.append(
            element(f'<w:fldSimple w:instr="{field}"><w:r><w:t>1</w:t></w:r></w:fldSimple>')
        )


def embed_font(file: WordFile, font: bytes) -> None:
    """Carry `font`, cut from the bundled one, in the file, and set its Chinese in that face.

    Word requires the first 32 bytes to be scrambled with a key (ECMA-376 part 1, 17.8.1).
    """
    (faces,) = file.styles.element.xpath("//w:rFonts")
    faces.set(qn("w:eastAsia"), fonts.FAMILY)
    key = uuid4()
    scrambled = bytes(a ^ b for a, b in zip(font, key.bytes[::-1] * 2, strict=False)) + font[32:]
    package = file.part.package
    kind = "application/vnd.openxmlformats-officedocument.obfuscatedFont"
    table = Part(PackURI("/word/fontTable.xml"), CONTENT_TYPE.WML_FONT_TABLE, package=package)
    link = table.relate_to(
        Part(PackURI("/word/fonts/font1.odttf"), kind, scrambled, package), RELATIONSHIP_TYPE.FONT
    )
    table._blob = (
        f'<?xml version="1.0" encoding="UTF-8"?><w:fonts {nsdecls("w", "r")}>'
        f'<w:font w:name="{fonts.FAMILY}"><w:altName w:val="{_CHINESE}"/>'
        '<w:charset w:val="86"/><w:family w:val="swiss"/>'
        f'<w:embedRegular r:id="{link}" w:fontKey="{{{str(key).upper()}}}" w:subsetted="1"/>'
        "</w:font></w:fonts>"
    ).encode()
    for relation in file.part.rels.values():
        if relation.reltype == RELATIONSHIP_TYPE.FONT_TABLE:
            relation._target = table
    (zoom,) = file.settings.element.xpath("w:zoom")
    zoom.addnext(element("<w:saveSubsetFonts />"))
    zoom.addnext(element("<w:embedTrueTypeFonts />"))
