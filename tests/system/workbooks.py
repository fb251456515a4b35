"""Made-up workbooks. A cell is text, a number, a datetime, None, or its own XML after the reference, as bytes."""

import io
import zipfile
from datetime import datetime, timedelta
from xml.sax.saxutils import escape, quoteattr

RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
FORMATS = {"general": 0, "date": 14, "time": 22, "clock": 21, "own": 164, "money": 165, "elapsed": 166}
OWN_FORMATS = {164: r"[$-407]dd\.mm\.yyyy\ hh:mm;@", 165: '[Red]#,##0.00 "days"', 166: "[h]:mm"}


def packed(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def styled(number, style):
    return f's="{list(FORMATS).index(style)}"><v>{number}</v>'.encode()


def relationships(targets):
    links = (
        f'<Relationship Id="r{n}" Type="{RELATION}/{kind}" Target="{to}"/>' for n, (kind, to) in enumerate(targets)
    )
    return f"<Relationships>{''.join(links)}</Relationships>"


def parts(sheets, from_1904=False, numbered=True, inline=False):
    """`sheets` has the rows of each by its name."""
    strings = {}

    def content(value):
        if isinstance(value, datetime):
            zero = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)
            value = styled((value - zero) / timedelta(days=1), "own")
        if isinstance(value, bytes):
            return value.decode()
        if isinstance(value, str) and inline:
            return f't="inlineStr"><is><t>{escape(value)}</t></is>'
        if isinstance(value, str):
            return f't="s"><v>{strings.setdefault(value, len(strings))}</v>'
        return ">" if value is None else f"><v>{value}</v>"

    def row(number, values):
        if not numbered:
            return "<row>" + "".join(f"<c {content(value)}</c>" for value in values) + "</row>"
        cells = (
            f'<c r="{chr(65 + n)}{number}" {content(value)}</c>' for n, value in enumerate(values) if value is not None
        )
        return f'<row r="{number}">{"".join(cells)}</row>' if values else ""

    found = {
        f"xl/worksheets/{n}.xml": "<worksheet><sheetData>"
        + "".join(row(*each) for each in enumerate(rows, 1))
        + "</sheetData></worksheet>"
        for n, rows in enumerate(sheets.values())
    }
    listed = "".join(f'<sheet name={quoteattr(name)} r:id="r{n}"/>' for n, name in enumerate(sheets))
    own = "".join(f'<numFmt numFmtId="{n}" formatCode={quoteattr(code)}/>' for n, code in OWN_FORMATS.items())
    styles = "".join(f'<xf numFmtId="{n}"/>' for n in FORMATS.values())
    return found | {
        "_rels/.rels": relationships([("officeDocument", "xl/workbook.xml")]),
        "xl/workbook.xml": f'<workbook><workbookPr date1904="{int(from_1904)}"/><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": relationships(
            [
                *(("worksheet", f"worksheets/{n}.xml") for n in range(len(sheets))),
                ("styles", "/xl/styles.xml"),
                ("sharedStrings", "../xl/strings.xml"),
            ]
        ),
        "xl/styles.xml": f"<styleSheet><numFmts>{own}</numFmts>"
        f'<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs>{styles}</cellXfs></styleSheet>',
        "xl/strings.xml": "<sst>" + "".join(f"<si><t>{escape(text)}</t></si>" for text in strings) + "</sst>",
    }


def workbook(sheets, **how):
    return packed(parts(sheets, **how))
