"""The smallest Word, OpenDocument and PDF files that hold given content."""

import textwrap
import zlib
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

SENTENCE = "The council closed the old footbridge because its timbers had begun to rot."
OTHER = "Nobody in the village was told of the decision until the fence went up."
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_OPEN_DOCUMENT = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "style", "table", "draw", "svg")
)
_FONTS = ("Courier", "Courier-Bold", "Helvetica", "CMMI10")


def zipped(parts):
    content = BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return content.getvalue()


def _relations(**targets):
    listed = (f'<Relationship Type="{_RELATIONS}/{k}" Target="{v}"/>' for k, v in targets.items())
    return f"<Relationships>{''.join(listed)}</Relationships>"


def docx(
    body,
    styles="",
    header="",
    main="document.xml",
    namespace=_WORD,
    footnotes="",
    comments="",
    embedded=b"",
):
    space = f'xmlns:w="{namespace}" xmlns:mc="urn:compatibility"'
    return zipped(
        {
            "_rels/.rels": _relations(officeDocument=f"/word/{main}"),
            f"word/_rels/{main}.rels": _relations(
                styles="styles.xml",
                header="header1.xml",
                footnotes="footnotes.xml",
                comments="comments.xml",
                **({"oleObject": "embeddings/1.bin"} if embedded else {}),
            ).replace('Target="embeddings', 'Id="oleObject" Target="embeddings'),
            f"word/{main}": f"<w:document {space}><w:body>{body}</w:body></w:document>",
            "word/embeddings/1.bin": embedded,
            "word/styles.xml": f"<w:styles {space}>{styles}</w:styles>",
            "word/header1.xml": f"<w:hdr {space}>{header}</w:hdr>",
            "word/footnotes.xml": f"<w:footnotes {space}>{footnotes}</w:footnotes>",
            "word/comments.xml": f"<w:comments {space}>{comments}</w:comments>",
        }
    )


def odt(body, styles="", header="", manifest="", parts=()):
    return zipped(
        {
            **dict(parts),
            "META-INF/manifest.xml": f"<manifest>{manifest}</manifest>",
            "content.xml": f"<office:document-content {_OPEN_DOCUMENT}><office:body><office:text>"
            f"{body}</office:text></office:body></office:document-content>",
            "styles.xml": f"<office:document-styles {_OPEN_DOCUMENT}><office:styles>{styles}"
            "</office:styles><office:master-styles><style:master-page><style:header>"
            f"{header}</style:header></style:master-page></office:master-styles>"
            "</office:document-styles>",
        }
    )


def rtf(body):
    return (r"{\rtf1\ansi\deff0 " + body + "}").encode()


def tei(body, front="", back=""):
    header = (
        "<teiHeader><fileDesc><title>Bridges</title><p>Free to copy.</p></fileDesc></teiHeader>"
    )
    text = f"<text>{front}<body>{body}</body>{back}</text>"
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{header}{text}</TEI>'


def at(x, y, text, size=10, font="Courier"):
    """A line, `y` points from the top. In Courier, a character is 0.6 of the size wide."""
    escaped = text.replace("(", r"\(").replace(")", r"\)")
    return f"BT /{font} {size} Tf {x} {792 - y} Td ({escaped}) Tj ET\n"


def wrapped(paragraphs, width=60, indent=0, blank=False):
    """The lines of a column, with an empty one between paragraphs if `blank`."""
    lines = []
    for text in paragraphs:
        lines += textwrap.wrap(text, width, initial_indent=" " * indent) + [""] * blank
    return lines


def column(lines, x=72, y=100, leading=12, **type):
    return "".join(
        at(x + 6 * (len(line) - len(line.lstrip())), y + index * leading, line.strip(), **type)
        for index, line in enumerate(lines)
        if line
    )


SCAN = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q\n"


def pdf(*pages, trailer="", forms=(), catalogue=""):
    """A page or a form draws the first of the `forms` by "/Form0 Do"."""
    fonts = " ".join(
        f"/{name} << /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >>"
        for name in _FONTS
    )
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    first_form = 3 + 2 * len(pages)
    named = " ".join(f"/Form{index} {first_form + index} 0 R" for index in range(len(forms)))
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalogue} >>".encode(),
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>".encode(),
    ]
    for page in pages:
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {len(objects) + 2} 0 R"
            f" /Resources << /Font << {fonts} >> /XObject << {named} >> >> >>".encode(),
            stream(page),
        ]
    objects += [stream(form, b"/Subtype /Form /BBox [0 0 612 792]") for form in forms]
    return pdf_of(objects, trailer)


def stream(drawing, entries=b""):
    packed = zlib.compress(drawing.encode("cp1252"))
    head = b"<< %b /Filter /FlateDecode /Length %d >>" % (entries, len(packed))
    return b"%b\nstream\n%b\nendstream" % (head, packed)


def pdf_of(objects, trailer=""):
    """They are numbered from 1, which is the catalogue."""
    content, table = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(content)
        content += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    size = len(objects) + 1
    end = f"trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{len(content)}\n%%EOF\n"
    return content + b"xref\n0 %d\n" % size + table + end.encode()


def _xhtml(body):
    return f'<?xml version="1.0"?><html><head><title/></head><body>{body}</body></html>'


def epub(chapters, files=(), manifest="", guide="", nonlinear=()):
    """`chapters` are bodies by name, in the order of reading."""
    items = "".join(
        f'<item id="{name}" href="text/{name.replace(" ", "%20")}.xhtml" '
        'media-type="application/xhtml+xml"/>'
        for name in sorted(chapters)
    )
    spine = "".join(
        f'<itemref idref="{name}" linear="{"no" if name in nonlinear else "yes"}"/>'
        for name in chapters
    )
    parts = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
        "book/a.opf": f"<package><dc:title>Oak & ash</dc:title><manifest>{items}"
        f"{manifest}</manifest><spine>{spine}</spine><guide>{guide}</guide></package>",
        **{f"book/text/{name}.xhtml": _xhtml(chapters[name]) for name in sorted(chapters)},
        **dict(files),
    }
    return zipped({name: part for name, part in parts.items() if part is not None})
