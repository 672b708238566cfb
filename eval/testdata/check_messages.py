"""Checks Messages API requests, one a line, against the types of Anthropic's SDK.

The SDK's TypedDicts check nothing when they are used, and pydantic would pass over
their iterables and ignore unknown members. So this walks them itself.
"""

import collections.abc
import json
import sys
import types
import typing

import typing_extensions
from anthropic.types.message_create_params import MessageCreateParamsStreaming

WRAPPERS = (typing.Annotated, typing_extensions.Required, typing_extensions.NotRequired)


def errors(value, kind, path):
    origin, args = typing.get_origin(kind), typing.get_args(kind)
    if origin in WRAPPERS:
        return errors(value, args[0], path)
    if origin in (typing.Union, types.UnionType):
        return min((errors(value, option, path) for option in args), key=len)
    if origin in (typing.Literal, typing_extensions.Literal):
        return [] if value in args else [f"{path}: {value!r} is not one of {args}"]
    if typing_extensions.is_typeddict(kind) and isinstance(value, dict):
        members = typing_extensions.get_type_hints(kind, include_extras=True)
        required = [name for name, member in members.items() if typing.get_origin(member) is typing_extensions.Required]
        found = [f"{path}.{name} is missing" for name in required if name not in value]
        for name, item in value.items():
            found += errors(item, members[name], f"{path}.{name}") if name in members else [f"{path}.{name} is unknown"]
        return found
    if origin in (dict, collections.abc.Mapping) and isinstance(value, dict):
        return [error for name, item in value.items() for error in errors(item, args[1], f"{path}.{name}")]
    if origin not in (None, dict, collections.abc.Mapping) and isinstance(value, list):
        return [error for n, item in enumerate(value) for error in errors(item, args[0], f"{path}[{n}]")]
    if kind in (object, type(value)):
        return []
    return [f"{path} is not {kind}"]


found = [error for n, line in enumerate(sys.stdin) for error in errors(json.loads(line), MessageCreateParamsStreaming, f"request {n + 1}")]
sys.exit("\n".join(found) or None)
