"""One made-up contest in every format, and ways to compare what is read."""

import io

import openpyxl

import rules
from rules.ballots.no_opinion import parts
from rules.formats.options import ReadOptions

BALLOTS = {"Zoë > Bo > Cy": 2, "Bo > Zoë": 1, "Cy": 1}
TEXTS = {
    "preflib": "# ALTERNATIVE NAME 1: Zoë\n# ALTERNATIVE NAME 2: Bo\n# ALTERNATIVE NAME 3: Cy\n"
    "2: 1,2,3\n1: 2,1\n1: 3\n",
    "preflib-old": "3\n1,Zoë\n2,Bo\n3,Cy\n4,4,3\n2,1,2,3\n1,2,1\n1,3\n",
    "blt": '3 1\n2 1 2 3 0\n1 2 1 0\n1 3 0\n0\n"Zoë"\n"Bo"\n"Cy"\n"Chair"\n',
    "abif": '{title: "Chair"}\n=Z:[Zoë]\n=B:[Bo]\n=C:[Cy]\n2:Z>B>C\n1:Z/3, B/4\n1:C\n',
    "cvotes": "#/Candidates: Zoë ; Bo ; Cy\nZoë > Bo > Cy * 2\nnorth || Bo > Zoë\nCy\n",
    "debian": 'Write "V: vote hash"\n Option 1--->: Zoë\n / Option 2-->: Bo\n |/ Option 3->: Cy\n'
    "V: 123 aa\nV: 257 bb\nV: 21- cc\nV: --1 dd\n",
}
TABLES = {
    "by-rank": "Rank 1,Rank 2,Rank 3\nZoë,Bo,Cy\nZoë,Bo,Cy\nBo,Zoë,\nCy,,\n",
    "by-candidate": "Zoë,Bo,Cy\n1,2,3\n1,2,3\n2,1,\n,,1\n",
    "one-cell": "ID,Your order\n1,Zoë;Bo;Cy;\n2,Zoë;Bo;Cy;\n3,Bo;Zoë;\n4,Cy;\n",
}
PAIRS = "left,right,winner\nZoë,Bo,left\nZoë,Cy,right\nBo,Cy,tie\nBo,Zoë,right\n"


def read(text, **options):
    return rules.read_bytes(
        text if isinstance(text, bytes) else text.encode(), ReadOptions(**options)
    )


def ballots(reading):
    """As {"A > B = C": 2}. Where a ballot has no opinion on some, its unranked follow a bar."""

    def words(ranking):
        places, unranked = parts(ranking)
        names = reading.profile.candidates
        text = " > ".join(" = ".join(sorted(names[c] for c in place)) for place in places)
        return text if unranked is None else " ".join([text, "|", *(names[c] for c in unranked)])

    return {words(ranking): times for ranking, times in reading.profile.counts.items()}


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append([int(cell) if cell.isdecimal() else cell or None for cell in row])
    book.save(file)
    return file.getvalue()


def rows_of(table):
    return [line.split(",") for line in table.splitlines()]
