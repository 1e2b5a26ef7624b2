"""Packs pages of XHTML as an EPUB 3. The one well-kept library for this is under the AGPL."""

import io
import zipfile
from datetime import UTC, datetime
from html import escape

_XML = '<?xml version="1.0" encoding="UTF-8"?>\n'
_CONTAINER = """<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
<rootfiles><rootfile full-path="book.opf" media-type="application/oebps-package+xml"/></rootfiles>
</container>"""
_PACKAGE = """<package xmlns="http://www.idpf.org/2007/opf" version="3.0" unique-identifier="id">
<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:identifier id="id">{id}</dc:identifier><dc:title>{title}</dc:title><dc:language>{language}</dc:language>
<meta property="dcterms:modified">{now:%Y-%m-%dT%H:%M:%SZ}</meta>
</metadata>
<manifest>
<item id="nav" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>
<item id="style" href="style.css" media-type="text/css"/>
{items}
</manifest>
<spine>{spine}</spine>
</package>"""
_NAVIGATION = """<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops">
<head><title>{title}</title></head><body><nav epub:type="toc"><ol>{links}</ol></nav></body>
</html>"""


def packed(id: str, title: str, language: str, style: str, pages: list[tuple[str, str]]) -> bytes:
    """Each page is its title and its markup. It may link to style.css."""
    named = {f"page{number}": page for number, page in enumerate(pages)}
    items = "\n".join(f'<item id="{name}" href="{name}.xhtml" media-type="application/xhtml+xml"/>' for name in named)
    spine = "".join(f'<itemref idref="{name}"/>' for name in named)
    links = "".join(f'<li><a href="{name}.xhtml">{escape(heading)}</a></li>' for name, (heading, _) in named.items())
    about = {"id": id, "title": escape(title), "language": language, "now": datetime.now(UTC)}
    members = {
        "META-INF/container.xml": _CONTAINER,
        "book.opf": _PACKAGE.format(**about, items=items, spine=spine),
        "nav.xhtml": _NAVIGATION.format(**about, links=links),
        **{f"{name}.xhtml": markup for name, (_, markup) in named.items()},
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/epub+zip", zipfile.ZIP_STORED)  # First and plain, by the standard.
        archive.writestr("style.css", style)
        for name, markup in members.items():
            archive.writestr(name, _XML + markup)
    return buffer.getvalue()
