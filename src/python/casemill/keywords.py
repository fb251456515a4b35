"""Keywords as words of a command line. What they are comes from the program's table of options."""

from __future__ import annotations

import datetime
import inspect
import json
import keyword
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from . import program
from .messages import Error

Function = TypeVar("Function", bound=Callable[..., Any])

NO_KEYWORDS = ("and", "help", "no-browser", "progress")


def option_name(word: str) -> str:
    return word.rstrip("_").replace("_", "-")


def keyword_name(name: str) -> str:
    return name.replace("-", "_") + "_" * keyword.iskeyword(name)


def is_many(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes, Mapping))


def spell(value: Any) -> str:
    if isinstance(value, (bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, datetime.timedelta):
        return f"{value.total_seconds():f}s"
    if isinstance(value, datetime.date):
        return value.isoformat()
    return json.dumps(list(value), ensure_ascii=False) if is_many(value) else str(value)


class Keywords:
    def __init__(self, options: Sequence[dict[str, Any]]) -> None:
        self.options = {option["name"]: option for option in options}

    def entry(self, word: str) -> dict[str, Any]:
        """An unknown one is passed on, for the program to suggest the nearest."""
        name = option_name(word)
        return self.options.get(name, {"name": name, "values": None, "commands": []})

    def words(self, keywords: Mapping[str, Any]) -> list[str]:
        return [word for name, value in keywords.items() for word in self.words_of(self.entry(name), value)]

    def words_of(self, option: dict[str, Any], value: Any) -> Iterator[str]:
        if value is None or value is False:
            return
        if value is True:
            yield f"--{option['name']}"
        elif is_many(value) and "," in (option.get("argument") or ""):
            yield f"--{option['name']}={','.join(map(spell, value))}"
        elif is_many(value) and not isinstance(value, tuple):
            values = list(value)
            if not values and option.get("selects"):
                raise Error(f"{keyword_name(option['name'])} got an empty list; give None to leave the filter out")
            for each in values:
                yield from self.once(option, each)
        else:
            yield from self.once(option, value)

    def once(self, option: dict[str, Any], value: Any) -> Iterator[str]:
        values = list(value) if isinstance(value, tuple) else [value]
        belonging = values.pop() if values and isinstance(values[-1], Mapping) else {}
        if option["name"] == "variant" and len(values) > 1:
            values = [values]
        if not values or option["values"] and len(values) != option["values"]:
            wanted = "a tuple of two values" if option["values"] == 2 else "one value"
            raise Error(f"{keyword_name(option['name'])} takes {wanted}, or a list of such, not {value!r}")
        yield f"--{option['name']}={spell(values[0])}"  # joined, so that a value may look like an option
        yield from map(spell, values[1:])
        yield from self.words(belonging)

    def split(self, keywords: Mapping[str, Any], command: str) -> tuple[dict[str, Any], dict[str, Any]]:
        """Those that are given at the start, and those of the question."""
        start: dict[str, Any] = {}
        question: dict[str, Any] = {}
        for name, value in keywords.items():
            commands = self.entry(name)["commands"]
            (start if "explore" in commands and command not in commands else question)[name] = value
        if not any(value and self.entry(name).get("reads_columns") for name, value in question.items()):
            start.setdefault("keep_none", "keep" not in start)
        return start, question


def documented(*commands: str) -> Callable[[Function], Function]:
    """Gives a function the options of these commands as its keywords, for help() and for completion."""

    def document(function: Function) -> Function:
        try:
            options = program.find().options
        except Error:  # connect() needs no program
            return function
        signature = inspect.signature(function)
        *parameters, rest = signature.parameters.values()
        lines = [inspect.cleandoc(function.__doc__ or ""), "", "Options:"]
        for option in options:
            name = keyword_name(option["name"])
            if set(commands) & set(option["commands"]) and name not in signature.parameters:
                if option["name"] not in NO_KEYWORDS:
                    parameters.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None))
                    preset = f" (default: {option['preset']})" if option["preset"] else ""
                    lines.append(f"    {name} ({option['argument'] or 'True'}): {option['help']}{preset}")
        function.__doc__ = "\n".join(lines)
        function.__dict__["__signature__"] = signature.replace(parameters=[*parameters, rest])
        return function

    return document
