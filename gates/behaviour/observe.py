"""From a skill's contents to what it would do."""

from skillsift.gates.behaviour.blindspots import blindspots_of
from skillsift.gates.model.behaviour import Behaviour
from skillsift.gates.reading.contents import Contents


def observe_behaviour(contents: Contents) -> Behaviour:
    return Behaviour(blindspots=blindspots_of(contents, {}))
