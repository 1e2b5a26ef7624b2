"""An evaluation's report."""

from untold.engine.exporting.pages.rendering import render
from untold.schema.evaluations import COLUMNS, Evaluation


def report(found: Evaluation) -> bytes:
    return render("report.html", found=found, columns=COLUMNS, data=found.model_dump(mode="json")).encode()
