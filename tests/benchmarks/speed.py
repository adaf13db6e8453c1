"""Times every feature beside its peer: `python -m tests.benchmarks.speed`. Needs Linux and wrk."""

import argparse
import json
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import engine, leads, served, timing
from tests.benchmarks.peers import Peer
from tests.benchmarks.timing import duration
from tests.installation import ROOT, Installation
from tests.operating.kills import survive_kills

_INSIDE = [sys.executable, "-m", "tests.benchmarks.inside"]
_SCORED_ROWS = 200_000


def _timed(site, *arguments):
    return timing.command([*site.command, *arguments], site.environment)


def _import(site, folder, size):
    file = leads.write_csv(folder / "leads.csv", leads.generate(size, seed=1, labelled=0.9))
    with Installation(folder / "peer") as peer:
        peer.run("migrate")
        theirs, _ = timing.command([*_INSIDE, "bulk_create", file], peer.environment)
    site.add_users(boss="ADMIN")
    ours, peak = _timed(site, "import_leads", file)
    return {
        "`import_leads`": duration(ours),
        "pandas + `bulk_create`": f"{duration(theirs)} ({theirs / ours:.1f}x)",
        "Peak memory of `import_leads`": f"{peak:.0f} MB",
        "Then in the background: search index and reports": duration(_timed(site, "worker", "--once")[0]),
    }


def _score_file(site, folder):
    file = leads.write_csv(folder / "new.csv", leads.generate(_SCORED_ROWS, seed=2))
    rows, fake = leads.facts_and_labels(leads.generate(20_000, seed=1))
    works = {"ours": lambda: _timed(site, "score_leads", file, "--output", folder / "ours.csv")}
    for name in ("characters", "by language"):
        peer = Peer("HashingVectorizer", name == "by language").fit(engine.texts_of(rows), fake)
        (model := folder / name).write_bytes(pickle.dumps(peer))
        command = [sys.executable, "-m", "tests.benchmarks.peers", model, file, folder / "theirs.csv"]
        works[name] = lambda command=command: timing.command(command, site.environment)
    times = timing.side_by_side(works, 3)
    ours = times.pop("ours")
    return {f"`score_leads`, {_SCORED_ROWS:,} rows": duration(ours)} | {
        f"pandas + HashingVectorizer, {name}": f"{duration(theirs)} ({theirs / ours:.1f}x)"
        for name, theirs in times.items()
    }


def _relabel(site):
    ours, theirs = json.loads(subprocess.check_output([*_INSIDE, "relabel"], env=site.environment, cwd=ROOT))
    return {
        "Relabel, until a score reflects it": duration(ours),
        "pandas + `CategoricalNB` refit": f"{duration(theirs)} ({theirs / ours:.0f}x)",
    }


def _serve(site, folder, size):
    token = site.run("create_token", "benchmark")
    site.run("worker", "--once")
    assert site.python("print(FittedWeights.objects.last().weights)") != "None", "the flags alone decide"
    server = served.start(site)
    ours, bare, slower = served.request_rates(server, token)
    found = {
        "`POST /api/v1/score`, requests/s": f"{ours:,.0f}",
        "Bare endpoint, behind the pages' middleware": f"{slower:,.0f} ({ours / slower:.2f}x)",
        "Bare endpoint, skipping it as the API does": f"{bare:,.0f} ({ours / bare:.2f}x)",
    }
    visitor = served.Visitor(server, token)
    times = served.pages(visitor, size)
    times[f"Upload, score and download {_SCORED_ROWS:,} rows"] = timing.seconds(
        lambda: served.score_a_file(visitor, folder / "new.csv")
    )
    times["Download all leads as CSV"] = timing.seconds(lambda: served.export(visitor))
    found |= {name: duration(value) for name, value in times.items()}
    serving, worker = served.peak_megabytes(server)
    server.process.terminate()
    server.process.wait()
    return found | {"Peak memory: serving process, worker": f"{serving:.0f} MB, {worker:.0f} MB"}


def _other_commands(site, folder):
    terms = dict.fromkeys(row[1] for row in leads.generate(20_000, seed=3))
    (folder / "terms.txt").write_text("".join(f"{term} {n}\n" for n in range(30) for term in terms), "utf-8")
    commands = {
        "`export_leads` to CSV": ["export_leads", folder / "out.csv"],
        "`evaluate`": ["evaluate"],
        "`verify_model`": ["verify_model"],
        "`backup`": ["backup", folder / "backup.zip"],
        "`restore`": ["restore", folder / "backup.zip", "--overwrite"],
        f"`import_lexicon`, {30 * len(terms):,} terms": ["import_lexicon", folder / "terms.txt"],
    }
    found = {name: duration(_timed(site, *arguments)[0]) for name, arguments in commands.items()}
    return found | {"Relabel and score with that lexicon": next(iter(_relabel(site).values()))}


def _at_size(size):
    with tempfile.TemporaryDirectory() as scratch, Installation((folder := Path(scratch)) / "site") as site:
        found = _import(site, folder, size) | _score_file(site, folder) | _relabel(site)
        return found | _serve(site, folder, size) | _other_commands(site, folder)


def main():
    parts = ["engine", "sizes", "collisions", "kills"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 100_000, 1_000_000])
    parser.add_argument("--only", choices=parts, nargs="+", default=parts)
    options = parser.parse_args()
    if "engine" in options.only:
        engine.compare()
    if "sizes" in options.only:
        columns = [_at_size(size) for size in options.sizes]
        rows = [[name, *[column[name] for column in columns]] for name in columns[0]]
        timing.print_table(["Stored leads", *[f"{size:,}" for size in options.sizes]], rows)
    if "collisions" in options.only:
        engine.collisions(max(options.sizes))
    if "kills" in options.only:
        with tempfile.TemporaryDirectory() as scratch, Installation(Path(scratch)) as site:
            count = survive_kills(site, rows=200_000, rounds=4, writes_between=200)
        print(
            f"\nAll {count:,} acknowledged leads and labels, and 200,000 imported rows, survived the kills."
        )


if __name__ == "__main__":
    main()
