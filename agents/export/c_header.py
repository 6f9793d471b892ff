"""A C99 header with no dependencies, not even the C library."""

import json
import re
from pathlib import Path
from string import Template

import numpy as np
from numpy.typing import ArrayLike

from evofield.agents.agent import FORBIDDEN, Agent
from evofield.agents.export.literals import FLOAT, lines_of
from evofield.sim import tanh_fit


def encode(agent: Agent) -> bytes:
    design, network = agent.design, agent.network
    numbers = {
        "INPUTS": network.inputs,
        "HIDDEN": network.hidden,
        "OUTPUTS": network.outputs,
        "FIRST_ACTION": design.first_action,
        "MEMORY": network.memory,
        "BIASES": network.biases,
        "RELU": network.activation == "relu",
        "HALF_TANH": network.activation == "half-tanh",
        "SYMMETRIES": len(design.symmetries),
        "SCALED": design.scaling is not None,
        "MASKED": design.mask is not None,
        "CONTINUOUS": design.bounds is not None,
    }
    tables: dict[str, ArrayLike] = {name.replace(".", "_"): w for name, w in agent.weights.items()}
    if design.symmetries:
        tables["symmetries"] = design.symmetries
    if design.scaling:
        tables |= {"centre": design.scaling.centre, "gain": design.scaling.gain}
    if design.mask:
        tables |= {
            "mask_inputs": design.mask.inputs,
            "mask_range": (design.mask.low, design.mask.high),
        }
    if design.bounds:
        tables |= {"low": design.bounds.low, "high": design.bounds.high}
    template = Template(Path(__file__).with_name("agent.h.template").read_text("utf-8"))
    source = template.substitute(
        # Only characters that can neither end a comment nor form a trigraph.
        game=re.sub(
            r"[^\w .,:={}\"-]",
            "_",
            json.dumps({"game": design.game, **design.arguments}, sort_keys=True),
        ),
        defines="\n".join(f"#define EVOFIELD_{name} ({int(n)})" for name, n in numbers.items()),
        tables="\n".join(_table(name, values) for name, values in tables.items()),
        forbidden=_literal(FORBIDDEN),
        tanh_limit=_literal(tanh_fit.LIMIT),
        tanh_odd=_polynomial(tanh_fit.ODD),
        tanh_even=_polynomial(tanh_fit.EVEN),
    )
    return source.encode()


def _table(name: str, values: ArrayLike) -> str:
    array = np.ravel(values)
    kind, form = ("int", "%d") if array.dtype.kind == "i" else ("float", f"{FLOAT}f")
    body = lines_of(array.astype(np.float32).tolist(), form, 4)
    return f"static const {kind} evofield_{name}[{len(array)}] = {{\n{body}}};"


def _literal(value: float) -> str:
    return f"{FLOAT}f" % np.float32(value)


def _polynomial(coefficients: tuple[float, ...]) -> str:
    first, *rest = coefficients
    return f"{_literal(first)} + square * ({_polynomial(tuple(rest))})" if rest else _literal(first)
