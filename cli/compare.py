"""`evofield compare`."""

from typing import Annotated, Any, Literal

from typer import Argument, Option

from evofield.cli import console, groups, options


@groups.takes(overrides=groups.game_settings, limits=groups.limits)
def compare(
    presets: Annotated[
        list[str] | None,
        Argument(metavar="[PRESET|FILE.toml]...", help="With none, --out is resumed."),
    ] = None,
    out: options.Out = None,
    vary: Annotated[
        list[str] | None, Option(metavar="KEY=A,B,...", help="Try each of a setting's values.")
    ] = None,
    seeds: Annotated[
        int | None, Option(help="Runs of each variant, from --seed up; 5 by default.")
    ] = None,
    *,
    overrides: dict[str, Any],
    seed: options.Seed = None,
    limits: dict[str, Any],
    axis: Annotated[
        Literal["generation", "seconds", "env_steps"], Option(help="The plot's horizontal axis.")
    ] = "generation",
    workers: options.WorkerCount = None,
    scheduler: options.Scheduler = None,
    as_json: options.AsJson = False,
) -> None:
    """Compare presets or setting values over seeds. The same command resumes it."""
    from evofield.agents.experiments.comparison import Comparison
    from evofield.agents.experiments.plan import Plan, parse_varied
    from evofield.agents.training.folder import new_run_path
    from evofield.agents.workers.choice import Hardware
    from evofield.cli.comparing import as_plain_values, see_through
    from evofield.sim.errors import InputError

    overrides |= limits | options.given(seed=seed)
    hardware = Hardware(workers, scheduler)
    if presets:
        plan = Plan.of(presets, parse_varied(vary or []), overrides, 5 if seeds is None else seeds)
        comparison = Comparison(plan, out or new_run_path("comparison"), hardware)
    elif out and not vary and seeds is None and not overrides.keys() - {"env"}:
        comparison = Comparison.open(out, hardware, overrides)
    else:
        raise InputError("name the presets to compare, or only --out to resume a comparison")

    summary = see_through(comparison, f"evofield compare --out {comparison.path}")
    if as_json:
        console.print_json({"out": str(comparison.path), "variants": as_plain_values(summary)})
    else:
        print(f"Means of {comparison.plan.seeds} seeds, with 95% intervals:")
        names = dict.fromkeys(name for figures in summary.values() for name in figures)
        rows = [
            (
                name,
                *(figures[name].brief() if name in figures else "" for figures in summary.values()),
            )
            for name in names
        ]
        console.print_table([("", *summary), *rows])
        print(f"{comparison.path} has results.csv, histories.csv and curves.png.")

    from evofield.gui.experiments.plotting import save_plot

    save_plot(comparison.curves(axis), axis, comparison.path / "curves.png")
