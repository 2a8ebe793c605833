"""A model at work on a dummy task, with tools that reach only into the sandbox."""

from pydantic import ValidationError

from skillsift.gates.model.document import SkillDocument
from skillsift.gates.trials.acting import Task
from skillsift.gates.trials.jobs import Attempt, Job, Outcome
from skillsift.pipeline.llm import prompts
from skillsift.pipeline.llm.endpoint import Endpoint, Function, Message
from skillsift.pipeline.sandbox.box import Box
from skillsift.queries.language import Value
from skillsift.queries.recipe import is_inside

MAX_TURNS = 10
MAX_CALLS_A_TURN = 4
MAX_SHOWN_CHARACTERS = 4000


class _Run(Value):
    """Run a bash command in the working folder."""

    command: str


class _WriteFile(Value):
    """Write a text file in the working folder."""

    path: str
    content: str


def act(endpoint: Endpoint, box: Box, task: Task, document: SkillDocument) -> Outcome:
    """The files that the model left behind. What it says of its own success is ignored."""
    desk = _Desk(box, dict(task.plan.job.files))
    skill = prompts.marked(document.text, endpoint.settings.skill_characters)
    messages: list[Message] = [
        {"role": "system", "content": prompts.ACT},
        {"role": "user", "content": f"{skill}\n\nTask: {task.request}"},
    ]
    tools = [
        {
            "type": "function",
            "function": {"name": name, "description": tool.__doc__, "parameters": tool.model_json_schema()},
        }
        for name, tool in (("run", _Run), ("write_file", _WriteFile))
    ]
    for _ in range(MAX_TURNS):
        answer = endpoint.chat(messages, tools=tools)
        if not (calls := (answer.tool_calls or [])[:MAX_CALLS_A_TURN]):
            break
        messages.append(
            {
                "role": "assistant",
                "content": answer.content,
                "tool_calls": [call.model_dump() for call in calls],
            }
        )
        messages += [
            {"role": "tool", "tool_call_id": call.id, "content": desk.use(call.function)} for call in calls
        ]
    return Outcome(0, files=desk.files, attempts=tuple(desk.attempts))


class _Desk:
    """The working folder lives in memory, and is laid out afresh for each command."""

    def __init__(self, box: Box, files: dict[str, bytes]) -> None:
        self._box = box
        self.files = files
        self.attempts: list[Attempt] = []

    def use(self, function: Function) -> str:
        try:
            if function.name == "run":
                return self._run(_Run.model_validate_json(function.arguments))
            if function.name == "write_file":
                return self._write(_WriteFile.model_validate_json(function.arguments))
        except ValidationError:
            return "Those arguments don't fit the tool."
        return "There is no such tool."

    def _run(self, call: _Run) -> str:
        outcome = self._box.run(Job(call.command, self.files))
        self.attempts += outcome.attempts
        if outcome.status is None:
            return f"Stopped: {outcome.limit or 'no result'}."
        self.files = dict(outcome.files)
        return f"Exit {outcome.status}\n{outcome.stdout}{outcome.stderr}"[:MAX_SHOWN_CHARACTERS]

    def _write(self, call: _WriteFile) -> str:
        path = call.path.removeprefix("./")
        clashes = any(other.startswith(f"{path}/") or path.startswith(f"{other}/") for other in self.files)
        if clashes or not is_inside(path):
            return "Give the relative path of a file in the working folder."
        self.files[path] = call.content.encode()
        return "Written."
