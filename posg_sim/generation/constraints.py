"""Ask an endpoint to keep its model to JSON, or to the game's schema."""

from typing import Any, Literal, TypeAlias

from posg_sim.game.schema import first_json_schema

Constraint: TypeAlias = Literal["json", "schema"]

# The published pattern for numbers crashes Ollama 0.24 as it builds its grammar.
_FRACTION = "^-?[0-9]+/[0-9]+$"
_PLAIN_KEYWORDS = ("type", "required", "minItems", "$ref")


def response_format(constraint: Constraint | None, **stated: bool) -> dict[str, Any] | None:
    if constraint != "schema":
        return {"type": "json_object"} if constraint else None
    schema = _plain(first_json_schema())
    schema["required"] = [*schema["required"], "rules"]
    # Strict mode has no mappings with free keys, such as agents and rewards.
    # The key is left out, since Anthropic refuses `strict: false`.
    return {"type": "json_schema", "json_schema": {"name": "game", "schema": schema, **stated}}


def _plain(schema: Any) -> Any:
    """Only the shape, in the keywords that most servers take. The audit checks the rest."""
    if not isinstance(schema, dict):
        return schema
    plain = {keyword: schema[keyword] for keyword in _PLAIN_KEYWORDS if keyword in schema}
    for keyword, value in schema.items():
        if keyword in ("properties", "$defs"):
            plain[keyword] = {name: _plain(part) for name, part in value.items()}
        elif keyword in ("items", "additionalProperties"):
            plain[keyword] = _plain(value)
        elif keyword == "anyOf":
            plain[keyword] = list(map(_plain, value))
        elif keyword == "pattern":
            plain[keyword] = _FRACTION
    return plain
