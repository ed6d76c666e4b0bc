"""`crawl`, `undo`, `forget` and `push`: the commands of a nightly refresh."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from kgaug.cli import exits, options
from kgaug.cli.console import Bars, count_of, listed, print_json, say
from kgaug.cli.summary import print_summary
from kgaug.errors import UsageError, needs_extra

_SHOWN_PROBLEMS = 10


def crawl(
    urls: Annotated[list[str] | None, Argument(metavar="[URL]...", help="Pages to fetch.")] = None,
    sitemaps: Annotated[
        list[str] | None, Option("--sitemap", metavar="URL", help="Fetch the pages that this lists.")
    ] = None,
    entities: Annotated[
        str,
        Option(
            metavar="URL", help="Fetch the KB's entities: a URL with {name} in it, or the start of the KB's own URLs."
        ),
    ] = "",
    follow: Annotated[int, Option(min=0, metavar="N", help="Follow links on the same hosts this deep.")] = 0,
    delay: Annotated[float, Option(min=0, metavar="SECONDS", help="The least time between requests to a site.")] = 1.0,
    contact: Annotated[
        str, Option(metavar="ADDRESS", help="How a site's keeper can reach you. It is sent with each request.")
    ] = "",
    out: Annotated[Path, Option(metavar="FOLDER", help="Where the WARC files go.")] = options.DEFAULT_CRAWL_FOLDER,
    folder: options.Folder = options.DEFAULT_FOLDER,
    json: options.Json = False,
) -> None:
    """Fetch pages politely into WARC files. Only new and changed pages are written."""
    if not (urls or sitemaps or entities):
        raise UsageError("give URLs, --sitemap or --entities")
    from kgaug.workspace.outputs import require_free

    with needs_extra("crawl"):
        from kgaug.crawl import seeds, spider
    workspace = options.workspace(folder)
    require_free(workspace.folder, out)
    more = seeds.entity_urls(workspace.loaded_kb(), entities) if entities else ()
    plan = spider.CrawlPlan(tuple(urls or ()), tuple(sitemaps or ()), follow, delay, contact)
    report = spider.crawl(plan, more, out, Bars())
    for problem in report.problems[:_SHOWN_PROBLEMS]:
        say(f"Not fetched: {problem.file}: {problem.reason}")
    counts = {
        "new or changed": report.fetched,
        "unchanged": report.unchanged,
        "gone": report.gone,
        "disallowed": report.disallowed,
        "failed": report.failed,
    }
    if json:
        print_json(report)
    else:
        print(listed(counts) or "No pages")
    if not report.finished:
        say("The crawl was interrupted. The same command resumes it.")
        raise Exit(exits.FAILED)
    raise Exit(exits.NEEDS_A_LOOK if report.needs_attention else exits.DONE)


def undo(
    run: Annotated[int, Argument(metavar="RUN", help="Its number in `kgaug runs`.")],
    folder: options.Folder = options.DEFAULT_FOLDER,
    json: options.Json = False,
) -> None:
    """Take back what a run added and removed. Later runs do not apply it again."""
    print_summary(options.workspace(folder).undo(run), folder, json)


def forget(
    sources: Annotated[list[str] | None, Argument(metavar="[SOURCE]...", help="Files, folders or URLs.")] = None,
    missing: Annotated[bool, Option("--missing", help="Forget every page whose file is gone.")] = False,
    dry_run: options.DryRun = False,
    folder: options.Folder = options.DEFAULT_FOLDER,
    json: options.Json = False,
) -> None:
    """Remove sources, and retract the facts that only they support."""
    print_summary(options.workspace(folder).forget(sources or (), missing=missing, dry_run=dry_run), folder, json)


def push(
    url: Annotated[str, Argument(metavar="URL", help="A SPARQL Update endpoint.")],
    query_url: Annotated[
        str, Option(metavar="URL", help="Its query endpoint, if that is not the same or /query beside /update.")
    ] = "",
    replace: Annotated[bool, Option("--replace", help="Empty kgaug's two graphs there first.")] = False,
    accept_losses: Annotated[bool, Option("--accept-losses", help="Push though it removes a large share.")] = False,
    dry_run: options.DryRun = False,
    folder: options.Folder = options.DEFAULT_FOLDER,
    json: options.Json = False,
) -> None:
    """Bring the accepted facts and their provenance up to date in a live KB, in two named graphs of their own."""
    from kgaug.remote.push import LargeRemovalError

    workspace = options.workspace(folder)
    try:
        sent = workspace.push(url, query_url=query_url, replace=replace, accept_losses=accept_losses, dry_run=dry_run)
    except LargeRemovalError as error:
        say(f"kgaug: {error}")
        raise Exit(exits.NEEDS_A_LOOK) from None
    if sent.needs_acceptance:
        say("This removes a large share of what was pushed, and so needs --accept-losses.")
    if json:
        print_json(sent)
    else:
        print(
            f"{'To send' if dry_run else 'Sent'}: {count_of(sent.added, 'triples')} to add, {sent.removed:,} to remove"
        )
