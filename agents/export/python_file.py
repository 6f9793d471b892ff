"""A Python module that needs only numpy."""

from pathlib import Path
from pprint import pformat
from string import Template

from evofield.agents.agent import FORBIDDEN, Agent
from evofield.agents.export.literals import FLOAT, lines_of
from evofield.sim.arrays import Floats


def encode(agent: Agent) -> bytes:
    template = Template(Path(__file__).with_name("agent.py.template").read_text("utf-8"))
    blocks = (f'    "{name}": {_nested(block, 4)},\n' for name, block in agent.weights.items())
    # pformat writes literals, so no name in the design can become code.
    source = template.substitute(
        design=pformat(agent.design.model_dump(mode="json"), sort_dicts=False, compact=True),
        weights="{\n" + "".join(blocks) + "}",
        forbidden=FORBIDDEN,
    )
    return source.encode()


def _nested(block: Floats, indent: int) -> str:
    deeper = indent + 4
    if block.ndim == 1:
        body = lines_of(block.tolist(), FLOAT, deeper)
    else:
        body = "".join(f"{' ' * deeper}{_nested(row, deeper)},\n" for row in block)
    return f"[\n{body}{' ' * indent}]"
