"""The rules behind the synthetic corpus: a scene, its description, and claims about it."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from factbench import LabelledText

T = TypeVar("T")


class Activity(NamedTuple):
    verb: str
    things: tuple[str, ...]
    #: What doing it to any of those things amounts to.
    gist: str


_PEOPLE = {
    "man": ("baker", "fisherman", "grandfather", "waiter", "postman", "monk", "groom"),
    "woman": ("nurse", "grandmother", "waitress", "nun", "bride", "actress", "ballerina"),
    "child": ("boy", "girl", "schoolboy", "schoolgirl", "toddler"),
}
_GENDERLESS = ("baker", "nurse")
_TRAITS = {"tall": "short", "short": "tall", "cheerful": "gloomy", "gloomy": "cheerful", "thin": "plump"}
_COLOURS = ("red", "blue", "green", "yellow", "black", "white", "brown", "purple")
_CLOTHES = ("coat", "hat", "scarf", "shirt", "jacket", "sweater", "raincoat")
_ACTIVITIES = (
    Activity("playing", ("a violin", "a flute", "a guitar", "a trumpet", "a cello"), "making music"),
    Activity("eating", ("a pear", "a peach", "an apple", "a banana", "a plum"), "eating fruit"),
    Activity("feeding", ("a goat", "a pony", "a rabbit", "a dog", "a lamb"), "feeding an animal"),
    Activity("repairing", ("a bicycle", "a truck", "a scooter", "a van"), "fixing a vehicle"),
    Activity("reading", ("a novel", "a letter", "a newspaper", "a magazine"), "reading something"),
    Activity("carrying", ("a chair", "a table", "a stool", "a desk"), "carrying furniture"),
    Activity("drinking", ("tea", "lemonade", "milk", "cocoa"), "having a drink"),
    Activity("peeling", ("a potato", "a carrot", "an onion", "a turnip"), "preparing a vegetable"),
)
_PLACES = {
    "outdoors": ("in a park", "on a beach", "in a meadow", "by a river", "in an orchard", "on a hillside"),
    "indoors": (
        "in a kitchen",
        "in a library",
        "in a cellar",
        "in a classroom",
        "in a hallway",
        "in an attic",
    ),
}
_TIMES = {"at dawn": "at midnight", "at noon": "at night", "at night": "at noon", "on Monday": "on Friday"}
_ONLOOKERS = ("two friends", "three tourists", "four neighbours", "five students")
_UNSTATED = ("for the first time", "to win a bet", "before a long trip", "for a birthday", "after a quarrel")


@dataclass(frozen=True)
class Scene:
    kind: str
    person: str
    trait: str
    colour: str
    garment: str
    activity: Activity
    thing: str
    setting: str
    place: str
    time: str
    onlookers: str
    form: int

    @classmethod
    def draw(cls, rng: random.Random) -> "Scene":
        kind, activity, setting = _pick(rng, [*_PEOPLE]), _pick(rng, _ACTIVITIES), _pick(rng, [*_PLACES])
        person = _pick(rng, _PEOPLE[kind])
        return cls(
            kind="person" if person in _GENDERLESS else kind,
            person=person,
            trait=_pick(rng, [*_TRAITS]),
            colour=_pick(rng, _COLOURS),
            garment=_pick(rng, _CLOTHES),
            activity=activity,
            thing=_pick(rng, activity.things),
            setting=setting,
            place=_pick(rng, _PLACES[setting]),
            time=_pick(rng, [*_TIMES]),
            onlookers=_pick(rng, _ONLOOKERS),
            form=_pick(rng, range(4)),
        )

    def premise(self) -> str:
        who, wear = f"a {self.trait} {self.person}", f"a {self.colour} {self.garment}"
        does = f"is {self.activity.verb} {self.thing}"
        forms = (
            f"{who} in {wear} {does} {self.place} {self.time}",
            f"{self.time}, {who} wearing {wear} {does} {self.place}",
            f"{self.place}, {who} in {wear} {does} {self.time} while {self.onlookers} watch",
            f"{self.onlookers} look on as {who}, dressed in {wear}, {does} {self.place} {self.time}",
        )
        return _sentence(forms[self.form])

    def hypotheses(self, rng: random.Random) -> list[LabelledText]:
        """Two draws of each label."""
        return [
            *(LabelledText(_sentence(self._entailed(rng)), "entailment") for _ in range(2)),
            *(LabelledText(_sentence(self._neutral(rng)), "neutral") for _ in range(2)),
            *(LabelledText(_sentence(self._contradicted(rng)), "contradiction") for _ in range(2)),
        ]

    def _subject(self, rng: random.Random) -> str:
        return _pick(
            rng, (f"a {self.kind}", f"the {self.person}", f"the {self.trait} {self.kind}", "someone")
        )

    def _entailed(self, rng: random.Random) -> str:
        verb, gist = self.activity.verb, self.activity.gist
        claims = (
            f"is {gist}",
            f"is {gist} {self.place}",
            f"is {verb} {self.thing}",
            f"is {verb} {self.thing} {self.setting}",
            f"is {self.place} {self.time}",
            f"is {self.setting}",
            f"has a {self.colour} {self.garment} on",
            f"wears something {self.colour}",
        )
        return f"{self._subject(rng)} {_pick(rng, claims)}"

    def _neutral(self, rng: random.Random) -> str:
        claims = (
            f"is {self.activity.gist} {_pick(rng, _UNSTATED)}",
            f"is {self.place} {_pick(rng, _UNSTATED)}",
            f"borrowed the {self.colour} {self.garment}",
            f"enjoys {self.activity.gist}",
        )
        return f"{self._subject(rng)} {_pick(rng, claims)}"

    def _contradicted(self, rng: random.Random) -> str:
        elsewhere = _other(rng, [*_PLACES], self.setting)
        claims = (
            f"is {self.activity.verb} {_other(rng, self.activity.things, self.thing)}",
            f"is {_other(rng, _ACTIVITIES, self.activity).gist} {_pick(rng, _PLACES[elsewhere])}",
            f"is {elsewhere}",
            f"is {self.activity.gist} {_TIMES[self.time]}",
            f"has a {_other(rng, _COLOURS, self.colour)} {self.garment} on",
            f"is {_TRAITS[self.trait]}",
            f"is not {self.activity.gist}",
        )
        return f"the {_pick(rng, (self.person, self.kind))} {_pick(rng, claims)}"


def _pick(rng: random.Random, choices: Sequence[T]) -> T:
    # Of the random module's methods, only random() is promised to stay the same across Python versions.
    return choices[int(rng.random() * len(choices))]


def _other(rng: random.Random, choices: Sequence[T], this: T) -> T:
    return _pick(rng, [choice for choice in choices if choice != this])


def _sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."
