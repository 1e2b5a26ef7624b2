"""One sitting of an evaluation. Its worlds are in a database of its own, which goes when it ends."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from untold.engine.api.models import ModelPool, Models, stop_of
from untold.engine.api.services import Services
from untold.engine.context import Context
from untold.engine.evaluation.judging import Judge
from untold.engine.evaluation.premises import read_premises
from untold.engine.evaluation.tallying import tally
from untold.engine.evaluation.writing import EvaluationRunner
from untold.engine.exporting.pages.report import report
from untold.engine.files.writing import Files
from untold.engine.llm.memory import Memory
from untold.engine.llm.model import Model
from untold.engine.store.catalogue import Catalogue
from untold.schema.errors import InputError, UntoldError
from untold.schema.evaluations import EvalOptions, Evaluation
from untold.schema.progress import Notice


def evaluate(
    services: Services,
    folder: Path,
    options: EvalOptions,
    models: Models | None,
    judge: str | Model | None,
    force: bool,
) -> Evaluation:
    if folder.exists() and not (folder / "terms.json").exists() and any(folder.glob("[!.]*")):
        raise InputError(f"{folder} holds other files. Give a new folder, or one with an evaluation to go on with.")
    options = options.model_copy(update={"premises": options.premises or read_premises(None)})
    files, reports = Files(services.settings.untold_home), (folder / "report.json", folder / "report.html")
    for path in filter(Path.exists, reports):
        files.check(path, force)
    pool, listen, error = ModelPool(services, models), services.listen, None
    model = pool.writer.model.name

    def context() -> Context:
        return pool.context(listen, Files(folder).keep)

    with ExitStack() as stack:
        runner = EvaluationRunner(folder, options, context, cache(lambda: stack.enter_context(_scratch(services))))
        found, verdicts = None, {}
        try:
            runner.run()
            stack.close()
            if judge is not None:
                asker = pool.asker(judge, Memory(folder / "verdicts.sqlite"))
                listen(Notice(f"Judge: {asker.model.name}"))
                verdicts = {"judge": asker.model.name, "exam": (judging := Judge(asker, listen)).exam()}
                found = None if verdicts["exam"] else tally(runner, model, judging)
        except InputError:
            raise
        except (UntoldError, KeyboardInterrupt) as stop:
            error = stop
    ending = {**verdicts, **stop_of(error), "usage": pool.meter.usage}
    found = (found or tally(runner, model, None)).model_copy(update=ending)
    for path, content in zip(reports, (found.model_dump_json(indent=2).encode(), report(found)), strict=True):
        files.write(path, content, force)
    return found


@contextmanager
def _scratch(services: Services) -> Iterator[Catalogue]:
    with TemporaryDirectory(prefix="untold-eval-", ignore_cleanup_errors=True) as home:
        apart = {"untold_home": Path(home), "neo4j_uri": "", "neo4j_database": ""}
        scratch = Services(services.settings.model_copy(update=apart), services.listen)
        with ExitStack() as stack:
            stack.callback(scratch.stop)
            stack.callback((connection := scratch.connect()).close)
            yield Catalogue(connection)
