"""Choosing how to try a skill."""

import re
from collections import Counter

from skillsift.gates.model.files import Quote
from skillsift.gates.reading.contents import Contents
from skillsift.gates.trials.commands import command_plans, snippet_plans
from skillsift.gates.trials.documented import scripts_of
from skillsift.gates.trials.jobs import Job, Plan
from skillsift.gates.trials.purpose import claim_of
from skillsift.gates.trials.suites import suite_plans
from skillsift.queries.recipe import TrialRecipe

MAX_COMMAND_PLANS = 6
MAX_PLANS_A_SCRIPT = 3
MAX_OTHER_PLANS = 2

_IN_SKILL = re.compile(r"""\$\{?(?:CLAUDE_)?SKILL_DIR\}?"?/([\w./-]+)""")


def plans_for(name: str, contents: Contents, has_pytest: bool) -> list[Plan]:
    """In the order to try them. Commands come before tests, since there it is our checks that decide."""
    scripts = scripts_of(contents)
    if not scripts:
        return []
    claim = claim_of(name, contents.document.header)
    tries: Counter[str] = Counter()
    commands = []
    for plan in command_plans(contents, claim, scripts):
        tries[plan.script] += 1
        if tries[plan.script] <= MAX_PLANS_A_SCRIPT:
            commands.append(plan)
    return [
        *commands[:MAX_COMMAND_PLANS],
        *list(snippet_plans(contents, claim, scripts))[:MAX_OTHER_PLANS],
        *list(suite_plans(contents, claim, scripts, has_pytest))[:MAX_OTHER_PLANS],
    ]


def applies(recipe: TrialRecipe, name: str, paths: set[str]) -> bool:
    """A step has many candidates, and a recipe that runs one's script says nothing of the others."""
    if recipe.skill is not None:
        return recipe.skill.strip().casefold() == name.casefold()
    named = [path.rstrip("/") for path in _IN_SKILL.findall(recipe.command or "")]
    if recipe.command and not named:
        return False
    return all(any(path == wanted or path.startswith(f"{wanted}/") for path in paths) for wanted in named)


def recipe_plan(recipe: TrialRecipe, source: Quote) -> Plan:
    files = {path: text.encode(errors="replace") for path, text in recipe.files.items()}
    job = Job(recipe.command or "", files)
    return Plan("recipe", job, source, marks=recipe.expect, promised=recipe.produces)
