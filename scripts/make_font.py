"""Cut the bundled font from Noto Sans CJK SC: all of GB 2312, with Latin, Greek and symbols.

    python scripts/make_font.py NotoSansCJK-Regular.ttc     (Debian: fonts-noto-cjk)

The outlines become TrueType, the only kind that a Word file can carry.
"""

import sys

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection

from minehazard.reporting.render.fonts import FAMILY, FILE

BLOCKS = [(0x20, 0x17F), (0x391, 0x3C9), (0x2010, 0x22FF), (0x3000, 0x301F), (0x3380, 0x33DF)]
MINING_WORDS = "硐矸碴砼碹窿垱塬崮磜滘埇硚栒"  # Terms and places; some are not in GB 2312.
TOO_WIDE = "‘’“”…·"  # Their Chinese forms would spoil English text; another font supplies them.
COPYRIGHT, LICENCE, LICENCE_URL = 0, 13, 14


def wanted():
    pairs = (bytes([row, cell]) for row in range(0xA1, 0xF8) for cell in range(0xA1, 0xFF))
    chinese = "".join(pair.decode("gb2312", "ignore") for pair in pairs)
    others = (code for first, last in BLOCKS for code in range(first, last + 1))
    return {*map(ord, chinese + MINING_WORDS), *others} - set(map(ord, TOO_WIDE))


def quadratic(glyph):
    pen = TTGlyphPen(None)
    glyph.draw(Cu2QuPen(pen, max_err=2, reverse_direction=True))
    return pen.glyph()


def main(collection):
    fonts = TTCollection(collection, lazy=True)
    source = next(font for font in fonts if font["name"].getDebugName(1) == "Noto Sans CJK SC")
    codes, outlines = wanted(), source.getGlyphSet()
    characters = {code: name for code, name in source.getBestCmap().items() if code in codes}
    glyphs = {name: quadratic(outlines[name]) for name in [".notdef", *characters.values()]}

    builder = FontBuilder(source["head"].unitsPerEm)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(characters)
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(
        {name: (outlines[name].width, getattr(glyph, "xMin", 0)) for name, glyph in glyphs.items()}
    )
    builder.setupHorizontalHeader(ascent=940, descent=-260)
    builder.setupNameTable(
        {
            "familyName": FAMILY,
            "styleName": "Regular",
            "fullName": FAMILY,
            "uniqueFontIdentifier": FILE.stem,
            "psName": FILE.stem,
            "version": "Version 1.0",
            "copyright": source["name"].getDebugName(COPYRIGHT),
            "licenseDescription": source["name"].getDebugName(LICENCE),
            "licenseInfoURL": source["name"].getDebugName(LICENCE_URL),
        }
    )
    builder.setupOS2(
        sTypoAscender=880,
        sTypoDescender=-120,
        usWinAscent=940,
        usWinDescent=260,
        fsType=0,  # Documents may embed it.
        fsSelection=0x40,  # Regular.
        ulCodePageRange1=1 | 1 << 18,  # Latin and Simplified Chinese.
    )
    builder.setupPost(keepGlyphNames=False)
    builder.updateHead(created=source["head"].created, modified=source["head"].modified)
    builder.font.recalcTimestamp = False
    builder.save(FILE)
    print(f"{FILE.name}: {len(characters):,} characters, {FILE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main(sys.argv[1])
