"""Translate one of Ollama's chat templates, which are written in Go's template language, into Jinja."""

import itertools
import json
import re
from collections import ChainMap

from penname.errors import ModelError

_STRING = r'"(?:\\.|[^"\\])*"|`[^`]*`'
_ACTION = re.compile(rf"\{{\{{(-\s)?(\s*/\*.*?\*/\s*|(?:{_STRING}|[^\"`])*?)(\s-)?\}}\}}", re.DOTALL)
_WORD = re.compile(rf"{_STRING}|\)[.\w]*|:=|[(|,=]|[^\s()|,=:]+")
_OPERATORS = {"ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">=", "and": "and", "or": "or"}
_FORMS = {
    ("not", 1): "not {}",
    ("len", 1): "{} | length",
    ("index", 2): "{}[{}]",
    ("slice", 2): "{}[{}:]",
    ("slice", 3): "{}[{}:{}]",
    ("json", 1): "{} | tojson",
    ("currentDate", 0): "strftime_now('%Y-%m-%d')",
}
_END = "\ue000"  # stands for the reply, so that the text can be cut there

# Ollama joins neighbours of one role. A template either takes the whole chat, or is filled for each exchange.
_JOIN = """
{% set v = namespace(chat=[], System='', Prompt='', Response='') %}
{% for m in messages %}
{% set same = v.chat and v.chat[-1].Role == m.role %}
{% set text = v.chat[-1].Content ~ '\\n\\n' ~ m.content if same else m.content %}
{% set v.chat = (v.chat[:-1] if same else v.chat) + [{'Role': m.role, 'Content': text}] %}
{% endfor %}
{% set flags = {'Think': enable_thinking, 'IsThinkSet': true} %}
"""
_WHOLE_CHAT = """
{% set system = messages | selectattr('role', '==', 'system') | join('\\n\\n', 'content') %}
{{ fill(dict(flags, System=system, Messages=v.chat)) -}}
"""
_EACH_EXCHANGE = """
{% for m in v.chat %}
{% if (m.Role == 'system' and v.Prompt) or (m.Role != 'assistant' and v.Response) %}
{{ fill(dict(flags, System=v.System, Prompt=v.Prompt, Response=v.Response)) -}}
{% set v.System = '' %}{% set v.Prompt = '' %}{% set v.Response = '' %}
{% endif %}
{% if m.Role == 'system' %}{% set v.System = m.Content %}
{% elif m.Role == 'assistant' %}{% set v.Response = m.Content %}
{% else %}{% set v.Prompt = m.Content %}{% endif %}
{% endfor %}
{{ fill(dict(flags, System=v.System, Prompt=v.Prompt, Response=v.Response ~ END)).rsplit(END, 1)[0] -}}
""".replace("END", f"'{_END}'")


def to_jinja(source: str) -> str:
    if not re.search(r"\.(Messages|Response)\b", source):
        source += "{{ .Response }}"
    try:
        body = _Translator().translate(source)
    except (IndexError, KeyError, ValueError, RecursionError) as error:
        raise ModelError(
            "Cannot read the chat template that Ollama keeps for this model. "
            "Use the same model from the Hub, as org/repo:Q4_K_M."
        ) from error
    calls = _WHOLE_CHAT if ".Messages" in source else _EACH_EXCHANGE
    return f"{_JOIN.lstrip()}{{% macro fill(root) %}}{body}{{% endmacro %}}{calls}"


class _Translator:
    """Every variable becomes an attribute of the namespace `v`, since Go's loops can assign to outer ones."""

    def __init__(self) -> None:
        self._names = ChainMap({"$": "root", ".": "root"})  # a map for each open block
        self._blocks: list[str] = []
        self._fresh = (f"x{number}" for number in itertools.count())

    def translate(self, source: str) -> str:
        out, done, trims = [], 0, False
        for action in [*_ACTION.finditer(source), None]:
            text = source[done : action.start() if action else None]
            text = text.lstrip() if trims else text
            out.append(f"{{{{ {_literal(text.rstrip() if action and action[1] else text)} }}}}")
            if action:
                done, trims = action.end(), bool(action[3])
                if not action[2].lstrip().startswith("/*"):
                    out.append(self._action(_WORD.findall(action[2])))
        return "".join(out)

    def _action(self, words: list[str]) -> str:
        match words:
            case ["end"]:
                self._names = self._names.parents
                return f"{{% end{self._blocks.pop()} %}}"
            case ["else", *rest]:
                self._names.maps[0].pop(".", None)
                return f"{{% elif {self._value(rest[1:])} %}}" if rest else "{% else %}"
            case ["break" | "continue" as word]:
                return f"{{% {word} %}}"
            case ["if" | "with" | "range" as kind, *rest]:
                return self._open(kind, rest)
            case [name, ":=" | "=" as sign, *rest]:
                value = self._value(rest)
                return self._declare(name, value) if sign == ":=" else _set(self._names[name], value)
        return f"{{{{ {self._value(words)} }}}}"

    def _open(self, kind: str, words: list[str]) -> str:
        declared = words.index(":=") + 1 if ":=" in words else 0
        names, value = words[:declared:2], self._value(words[declared:])
        self._names = self._names.new_child()
        self._blocks.append("for" if kind == "range" else "if")
        item = next(self._fresh) if kind == "range" else value
        if kind != "if":
            self._names["."] = item
        head = f"{{% for {item} in {value} %}}" if kind == "range" else f"{{% if {value} %}}"
        return head + "".join(map(self._declare, reversed(names), (item, "loop.index0")))

    def _declare(self, name: str, value: str) -> str:
        self._names[name] = f"v.{next(self._fresh)}"
        return _set(self._names[name], value)

    def _value(self, words: list[str]) -> str:
        """Translate a pipeline, and take its words from the list, up to a closing bracket."""
        piped: list[str] = []
        while True:
            named = words[0].isidentifier() and words[0] not in ("true", "false", "nil")
            function, arguments = words.pop(0) if named else "", []
            while words and words[0][0] not in "|)":
                arguments.append(self._operand(words))
            piped = [f"({_call(function, arguments + piped)})" if function else arguments[0]]
            if not words or words[0] != "|":
                return piped[0]
            words.pop(0)

    def _operand(self, words: list[str]) -> str:
        word = words.pop(0)
        if word[0] in '"`':
            return _literal(json.loads(word, strict=False) if word[0] == '"' else word[1:-1])
        if word == "(":
            start, fields = self._value(words), words.pop(0)[1:]
        elif word[0] in ".$":
            name, _, fields = word.partition(".")
            start = self._names[name or "."]
        else:
            return {"true": "true", "false": "false", "nil": "none"}.get(word) or str(int(word))
        return start + "".join(f"[{_literal(field)}]" for field in fields.split(".") if field)


def _call(function: str, arguments: list[str]) -> str:
    if function in _OPERATORS:
        return f" {_OPERATORS[function]} ".join(arguments)
    if function == "eq":
        return f"{arguments[0]} in [{', '.join(arguments[1:])}]"
    if function == "printf":
        return f"{arguments[0]} | replace('%v', '%s') | format({', '.join(arguments[1:])})"
    # Any other is for tools. It is undefined, which is an error only if that branch is taken.
    return _FORMS.get((function, len(arguments)), f"go_{function}()").format(*arguments)


def _set(name: str, value: str) -> str:
    return f"{{% set {name} = {value} %}}"


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
