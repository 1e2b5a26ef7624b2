"""A capable model that does just what it is asked."""

import json

from scripted.checking import Checking
from scripted.reading import Reading
from scripted.weak import SmallQuestions
from scripted.writing import Evaluating, Planning, Writing
from untold.engine.llm.model import Reply


class ScriptRanOutError(AssertionError):
    pass


class Puppet(Writing, Planning, Evaluating, Reading, Checking, SmallQuestions):
    """Each template is answered by the method of its name, unless it has a script.

    A script is a list of replies, or of functions from a request to one. None stands for the method's own reply, and
    `...` for all of its replies from there on. To be asked once more than a script allows fails the test.
    """

    name = "puppet"

    def __init__(self, **script):
        self.script = {template: list(replies) for template, replies in script.items()}
        self.requests = []

    def inputs(self, template):
        return [request.inputs for request in self.requests if request.template == template]

    def briefs(self):
        return [inputs.brief for inputs in self.inputs("scene")]

    def asked(self, template):
        """The requests as they were sent, for checking that a world's own text did or didn't reach the model."""
        return [f"{request.system}\n{request.user}" for request in self.requests if request.template == template]

    def complete(self, request):
        self.requests.append(request)
        answer = self._next(request.template) or getattr(self, request.template)
        answer = answer(request) if callable(answer) else answer
        if isinstance(answer, Reply):
            return answer
        text = answer if isinstance(answer, str) else json.dumps(answer)
        if request.on_text:
            request.on_text(text)
        return Reply(text, request.size, len(text) // 4)

    def _next(self, template):
        script = self.script.get(template, [...])
        if not script:
            raise ScriptRanOutError(f'The script for "{template}" has run out.')
        return None if script[0] is ... else script.pop(0)
