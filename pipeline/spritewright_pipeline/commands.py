"""`spritewright init`, `build` and `watch`. Each imports its work late, to keep help quick."""

from contextlib import closing
from pathlib import Path

import click

_project = click.argument("project", required=False, type=click.Path(path_type=Path))


@click.command(short_help="Start an asset pipeline in a game project.")
@_project
def init(project: Path | None) -> None:
    """Write a commented spritewright.toml in PROJECT, by default the current folder.

    A Godot or Unity project is recognised, and gets that engine's import settings.
    """
    from spritewright_pipeline.rules.starter import start_project

    click.echo(start_project(project or Path()))


@click.command(short_help="Convert whatever changed in a project's art.")
@_project
@click.option("--check", is_flag=True, help="Change nothing; exit with 1 if outputs are stale.")
@click.option("--dry-run", is_flag=True, help="Change nothing; list what a build would do.")
@click.option("--json", "wants_json", is_flag=True, help="Print the result as JSON.")
@click.option(
    "--report",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="FILE",
    help="Write an HTML page with each source beside its output.",
)
def build(
    project: Path | None, check: bool, dry_run: bool, wants_json: bool, report: Path | None
) -> None:
    """Bring the outputs in line with the sources, by the rules in spritewright.toml.

    PROJECT is the folder of that file; by default, the nearest from the current one upward.
    """
    from spritewright.batch.workers import Workers
    from spritewright.cli.progress import progress_bar
    from spritewright_pipeline.build.builder import Build, open_files
    from spritewright_pipeline.outcome import succeeded, up_to_date
    from spritewright_pipeline.report import text
    from spritewright_pipeline.rules.load import load_project
    from spritewright_pipeline.rules.project import find_root

    files, dry_run = open_files(find_root(project)), dry_run or check
    if report:
        from spritewright_pipeline.report import page

        page.check_page(report)
    with progress_bar("Building") as progress, closing(Workers()) as workers:
        rules = load_project(files)
        outcomes = Build(
            rules, files, workers, dry_run, progress=progress, on_wait=_say_waiting
        ).run()
    is_ok = up_to_date(outcomes) if check else succeeded(outcomes)
    if wants_json:
        click.echo(text.as_json(outcomes, dry_run, is_ok))
    else:
        text.print_changes(outcomes, dry_run)
        advice = "; run `spritewright build`" if check and not is_ok else ""
        click.echo(text.summary(outcomes, dry_run) + advice)
    if report:
        page.write_page(report, files.root, outcomes, dry_run)
    if not is_ok:
        raise click.exceptions.Exit(1)


@click.command(short_help="Build a project whenever its art or rules change.")
@_project
@click.option("--poll", is_flag=True, help="Look for changes often, and rely on no events.")
def watch(project: Path | None, poll: bool) -> None:
    """Build PROJECT now, and again whenever its art, rules or palettes change. Ctrl-C stops."""
    from spritewright_pipeline.report.text import print_changes
    from spritewright_pipeline.rules.project import find_root
    from spritewright_pipeline.watch.watcher import Watcher

    root = find_root(project)
    try:
        Watcher(root, print_changes, poll).run(lambda: click.echo(f"Watching {root}; Ctrl-C stops"))
    except KeyboardInterrupt:
        click.echo("Stopped")


def _say_waiting() -> None:
    click.echo("Waiting for another build of this project", err=True)
