"""One sitting of an evaluation. Its worlds are in a database of its own, which goes when it ends."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from untold.engine.api.models import ModelPool, Models
from untold.engine.api.services import Services
from untold.engine.api.stopping import Stop, stopped_by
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

LOCAL_JUDGE = "local"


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
    files, json_path, html_path = Files(services.settings.untold_home), folder / "report.json", folder / "report.html"
    for path in (json_path, html_path):
        if path.exists():
            files.check(path, force)
    evaluation = _write_and_judge(services, folder, options, ModelPool(services, models), judge)
    files.write(json_path, evaluation.model_dump_json(indent=2).encode(), force)
    files.write(html_path, report(evaluation), force)
    return evaluation


def _write_and_judge(
    services: Services, folder: Path, options: EvalOptions, pool: ModelPool, judge_model: str | Model | None
) -> Evaluation:
    listen, writer_name = services.listen, pool.writer.model.name
    judged: Evaluation | None = None
    about_judge: dict[str, str] = {}
    stop: Stop | None = None

    def context() -> Context:
        return pool.context(listen, Files(folder).keep)

    with ExitStack() as stack:
        runner = EvaluationRunner(folder, options, context, cache(lambda: stack.enter_context(_scratch(services))))
        try:
            runner.run()
            stack.close()
            if judge_model is not None:
                memory = Memory(folder / "verdicts.sqlite")
                asker = pool.asker(None if judge_model == LOCAL_JUDGE else judge_model, memory)
                listen(Notice(f"Judge: {asker.model.name}"))
                judge = Judge(asker, listen)
                failed_exam = judge.exam()
                about_judge = {"judge": asker.model.name, "exam": failed_exam or ""}
                if not failed_exam:
                    judged = tally(runner, writer_name, judge)
        except InputError:
            raise
        except (UntoldError, KeyboardInterrupt) as error:
            stop = error
    evaluation = judged or tally(runner, writer_name, None)
    return stopped_by(evaluation.model_copy(update={**about_judge, "usage": pool.meter.usage}), stop)


@contextmanager
def _scratch(services: Services) -> Iterator[Catalogue]:
    with TemporaryDirectory(prefix="untold-eval-", ignore_cleanup_errors=True) as home:
        apart = {"untold_home": Path(home), "neo4j_uri": "", "neo4j_database": ""}
        scratch = Services(services.settings.model_copy(update=apart), services.listen)
        with ExitStack() as stack:
            stack.callback(scratch.stop)
            connection = scratch.connect()
            stack.callback(connection.close)
            yield Catalogue(connection)
