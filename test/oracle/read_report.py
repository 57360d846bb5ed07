"""Reads a PDF with pypdf: read_report.py FILE"""

import json
import sys

from pypdf import PdfReader

reader = PdfReader(sys.argv[1], strict=True)
pages = []
for page in reader.pages:
    heights = []
    text = page.extract_text(
        visitor_text=lambda words, matrix, line, *_, into=heights: (
            words.strip() and into.append(line[5] * matrix[3] + matrix[5])
        )
    )
    pictures = [list(image.image.size) for image in page.images]
    pages.append({"text": text, "lowest": min(heights), "pictures": pictures, "links": len(page.annotations or [])})
json.dump(pages, sys.stdout)
