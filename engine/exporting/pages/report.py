"""An evaluation's report."""

from untold.engine.exporting.pages.rendering import render
from untold.schema.evaluations import COLUMNS, Evaluation


def report(evaluation: Evaluation) -> bytes:
    return render("report.html", found=evaluation, columns=COLUMNS, data=evaluation.model_dump(mode="json")).encode()
